#include "analyzer/engine/cuda/start.h"
#include "analyzer/engine/findings/finding.h"
#include "analyzer/engine/hip/start.h"
#include "core/cuda/types.h"

static bool kernel_lists_none(const Incident *incident)
{
    return hip_has_kernel_driver(incident) && !hip_kernel_has_gpus(incident);
}

static const ErrorRow errors[] = {
    {IN_CUDA, ANY_START_ERROR, CONFIRMED(RANK_HOST), cuda_lacks_hardware},
    {IN_CUDA, CU_NO_DEVICE, CONFIRMED(RANK_LAST_RESORT), is_of_start},
    {IN_HIP, ANY_START_ERROR, CONFIRMED(RANK_HOST), hip_lacks_hardware},
    {IN_HIP, ANY_START_ERROR, CONFIRMED(RANK_LAST_RESORT), kernel_lists_none},
    {IN_CUDA_OR_HIP, CU_NO_DEVICE, CANDIDATE(ASK_DOCTOR), NULL},
};

static const SignRow signs[] = {
    {"no devices were found", SIGN_LIKELY | SIGN_AT_START_UP, "No devices were found"},
    {"no nvidia devices detected", SIGN_POSSIBLE | SIGN_AT_START_UP,
     "level=INFO msg=\"no nvidia devices detected by library /usr/lib/libcuda.so.1\""},
};

const Cause cause_no_gpu_found = {
    .id = "no-gpu-found",
    .severity = SEVERITY_ERROR,
    .summary = "the driver sees no GPU",
    .explanation = "The driver gives error 100, and nothing else explains it: the machine or "
                   "virtual machine has no GPU of this vendor, or none that this driver can start.",
    .fix = "check that lspci lists the GPU, and read the kernel log (dmesg) for NVRM or amdgpu",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
