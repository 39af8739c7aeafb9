#include "analyzer/engine/cuda/start.h"
#include "analyzer/engine/evidence/host.h"
#include "analyzer/engine/findings/finding.h"
#include "analyzer/engine/hip/start.h"
#include "core/cuda/types.h"

static bool cuda_on_other_hardware(const Incident *incident)
{
    return cuda_lacks_hardware(incident) && host_has_other_hardware(incident->process, API_CUDA);
}

static bool hip_on_other_hardware(const Incident *incident)
{
    return hip_lacks_hardware(incident) && host_has_other_hardware(incident->process, API_HIP);
}

static bool log_lists_only_others(const Incident *incident)
{
    return is_of_text(incident) && incident->process->gpu_count &&
           !process_has_gpu(incident->process, incident->api);
}

static const ErrorRow errors[] = {
    {IN_CUDA, ANY_START_ERROR, CONFIRMED(RANK_HOST), cuda_on_other_hardware},
    {IN_HIP, ANY_START_ERROR, CONFIRMED(RANK_HOST), hip_on_other_hardware},
    {IN_CUDA_OR_HIP, CU_NO_DEVICE, LIKELY(RANK_USUAL), log_lists_only_others},
};

static const SignRow signs[] = {
    {"torch not compiled with cuda enabled", SIGN_LIKELY,
     "AssertionError: Torch not compiled with CUDA enabled"},
    {"not compiled with gpu offload support", SIGN_LIKELY,
     "warning: not compiled with GPU offload support, --gpu-layers option will be ignored"},
    {"compiled without*gpu", SIGN_LIKELY,
     "UserWarning: The installed version of bitsandbytes was compiled without GPU support."},
};

const Cause cause_wrong_vendor_build = {
    .id = "wrong-vendor-build",
    .severity = SEVERITY_ERROR,
    .summary = "this build is not for this machine's GPU vendor",
    .explanation = "The program was built for CUDA on a machine with only AMD GPUs, for ROCm on "
                   "one with only NVIDIA GPUs, or for no GPU at all. A plain pip install of "
                   "PyTorch gives the CUDA build on Linux, and the CPU build on Windows.",
    .fix = "install the build for your GPU's vendor",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
