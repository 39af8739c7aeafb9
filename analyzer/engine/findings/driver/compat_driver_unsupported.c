#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static const ErrorRow errors[] = {
    {IN_CUDA, CU_COMPAT_NOT_SUPPORTED, CONFIRMED(RANK_CERTAIN), NULL},
};

const Cause cause_compat_driver_unsupported = {
    .id = "compat-driver-unsupported",
    .severity = SEVERITY_ERROR,
    .summary = "a forward-compatibility driver library was loaded on a GPU that cannot use it",
    .explanation = "CUDA images carry a newer libcuda for hosts with an older driver. It works "
                   "only on data-centre GPUs, some RTX server models and Jetson; elsewhere it "
                   "gives error 804. A driver upgrade without a restart gives the same error.",
    .fix = "restart after a driver upgrade; otherwise upgrade the host's driver, or remove the "
           "cuda-compat package",
    .errors = ROWS(errors),
};
