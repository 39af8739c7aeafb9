#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static const ErrorRow errors[] = {
    {IN_CUDA, CU_STUB_LIBRARY, CONFIRMED(RANK_CERTAIN), NULL},
};

static const SignRow signs[] = {
    {"stubs/libcuda.so", SIGN_LIKELY | SIGN_AT_START_UP,
     "libcuda.so.1 => /usr/local/cuda/lib64/stubs/libcuda.so.1"},
    {"mistakenly using the 'stub'", SIGN_SURE,
     "You are mistakenly using the 'stub' version of the CUDA driver library."},
    {"you should always run with libnvidia-ml.so that is installed with", SIGN_LIKELY,
     "You should always run with libnvidia-ml.so that is installed with your NVIDIA Display "
     "Driver."},
};

const Cause cause_driver_is_stub = {
    .id = "driver-is-stub",
    .severity = SEVERITY_ERROR,
    .summary = "the CUDA toolkit's link stub was loaded in place of the driver",
    .explanation = "The toolkit has a libcuda.so under lib64/stubs, for linking on machines "
                   "without a driver. Every call into it gives error 34.",
    .fix = "take the stubs folder out of LD_LIBRARY_PATH and out of the program's RPATH",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
