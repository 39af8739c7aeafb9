/* AMD's GPUs as the kernel shows them. */
#include "core/api_host.h"
#include "core/hip/lists.h"
#include "core/hip/rocblas.h"
#include "core/hip/topology.h"
#include "core/hip/visibility.h"
#include "core/pci.h"

#include <stdlib.h>
#include <unistd.h>

/* WSL has no KFD, and ROCr reaches the GPUs through Windows there. */
static void survey(const Root *root, const Driver *driver, Installed *installed)
{
    if (!topology_read(root, driver->level, installed))
        installed->opaque = root_allows(root, F_OK, "/dev/dxg");
}

static uint64_t fingerprint(const Root *root, uint64_t hash)
{
    hash = host_hash_content(root, hash, KFD_TOPOLOGY "/generation_id");
    return host_hash_nodes(root, host_hash_nodes(root, hash, "/dev/dri", "renderD"), "/dev", "kfd");
}

static void locate_kernels(const char *library, bool here, KernelStore *store)
{
    rocblas_locate(library, here ? getenv("ROCBLAS_TENSILE_LIBPATH") : NULL, store);
}

static void record_stack(const Recorder *recorder, const Root *root, const Installed *installed,
                         const char *rocr)
{
    char version[48];
    char kernel_driver[96] = "";
    path_version(rocr, version, sizeof version);
    if (installed->machine.count + installed->skipped)
        topology_driver_version(root, kernel_driver, sizeof kernel_driver);
    emit(recorder, EVENT(rocm, .rocr_path = rocr, .rocr_version = version,
                         .kernel_driver = kernel_driver, .gpus = (int64_t)installed->machine.count,
                         .skipped = (int64_t)installed->skipped, .problem = installed->problem));
}

static void describe_host(const Root *root, HostFacts *facts)
{
    facts->event.amd_module = root_allows(root, F_OK, "/sys/class/kfd/kfd");
    facts->event.amd_cards = (int64_t)pci_count_gpus(root, VENDOR_AMD);
    host_add_node(root, facts, "/dev/kfd");
    host_add_numbered_nodes(root, facts, "/dev/dri/renderD", 128);
}

const ApiHost hip_host = {
    .survey = survey,
    .predict = hip_visible,
    .complete = hip_complete,
    .spell = hip_spell,
    .write_lists = hip_write_lists,
    .verifies_lists = true,
    .shield = hip_shield,
    .swaying_variables = "HIP_* HSA_* AMD_* GPU_* ROCBLAS_* CUDA_VISIBLE_DEVICES",
    .fingerprint = fingerprint,
    .locate_kernels = locate_kernels,
    .record_stack = record_stack,
    .describe_host = describe_host,
};
