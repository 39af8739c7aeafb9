/* NVIDIA's GPUs as the kernel shows them, and CUDA_VISIBLE_DEVICES. */
#include "core/api.h"
#include "core/api_host.h"
#include "core/cuda/pci.h"
#include "core/cuda/types.h"
#include "core/hash.h"
#include "core/pci.h"

#include <stdlib.h>
#include <unistd.h>

#define DRIVER_GPUS "/proc/driver/nvidia/gpus"
#define MODULE_VERSION "/sys/module/nvidia/version"

/* The driver's list leaves out a GPU that vfio holds or that a container was not given, and is much
 * shorter to read than the bus. */
static void survey(const Root *root, const Driver *driver, Installed *installed)
{
    Machine *machine = &installed->machine;
    Folder addresses;
    (void)driver;
    if (!root_list(root, &addresses, DRIVER_GPUS))
        pci_list_gpus(root, VENDOR_NVIDIA, &addresses);
    installed->opaque = !addresses.count || addresses.count > GPU_MAX;
    EACH (address, addresses.entries, smaller(addresses.count, GPU_MAX)) {
        SmTarget target;
        if (!cuda_pci_target(pci_device(root, (*address)->d_name), &target)) {
            installed->opaque = true;
            continue;
        }
        Gpu *gpu = &machine->gpus[machine->count++];
        *gpu = (Gpu){.api = API_CUDA};
        STRING_SET(gpu->pci, (*address)->d_name);
        sm_format(target, gpu->target);
    }
    folder_free(&addresses);
}

static bool spell(const Machine *installed, Choice *choice)
{
    (void)installed;
    return mask_of(getenv(cuda_api.device_variable), choice->visible->count, &choice->entries);
}

static bool write_lists(const Machine *installed, Choice *choice)
{
    (void)installed;
    for (size_t at = 0; at < choice->order.count; at++)
        mask_respell(&choice->entries, &choice->order, at, choice_gpu_at(choice, at)->uuid);
    return mask_assign(cuda_api.device_variable, &choice->entries, &choice->order,
                       &choice->assignments[ASSIGN_DEVICES]);
}

static uint64_t fingerprint(const Root *root, uint64_t hash)
{
    hash = host_hash_content(root, hash, MODULE_VERSION);
    hash = host_hash_nodes(root, hash, DRIVER_GPUS, "");
    hash = host_hash_nodes(root, hash, "/dev/nvidia-caps", "");
    hash = hash_number(hash, root_allows(root, F_OK, CUDA_MPS_FOLDER "/control"));
    return host_hash_nodes(root, hash, "/dev", "nvidia");
}

static void describe_host(const Root *root, HostFacts *facts)
{
    HostEvent *event = &facts->event;
    root_line(root, facts->module, sizeof facts->module, MODULE_VERSION);
    event->nvidia_module = facts->module;
    event->uvm_module = root_allows(root, F_OK, "/sys/module/nvidia_uvm");
    event->nvidia_cards = (int64_t)pci_count_gpus(root, VENDOR_NVIDIA);
    host_add_node(root, facts, "/dev/nvidiactl");
    host_add_numbered_nodes(root, facts, "/dev/nvidia", 0);
    host_add_node(root, facts, "/dev/nvidia-uvm");

    /* "# R36 (release), REVISION: 4.0, ..." */
    char line[32];
    if (root_line(root, line, sizeof line, "/etc/nv_tegra_release"))
        event->jetson = string_starts(line, "# R") ? strtol(line + strlen("# R"), NULL, 10) : 1;
}

const ApiHost cuda_host = {
    .survey = survey,
    .spell = spell,
    .write_lists = write_lists,
    .swaying_variables = "CUDA_* NVIDIA_* __NV* ZLUDA_*",
    .fingerprint = fingerprint,
    .describe_host = describe_host,
};
