#include "analyzer/engine/cuda/start.h"
#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static bool has_sign(const Incident *incident)
{
    return process_has_sign(incident->process, CAUSE_DRIVER_MISSING);
}

static const ErrorRow errors[] = {
    {IN_CUDA_OR_HIP, CU_INSUFFICIENT_DRIVER, LIKELY(RANK_PROGRAM), has_sign},
    {IN_CUDA_OR_HIP, CU_INSUFFICIENT_DRIVER, CANDIDATE("nvidia-smi, run where the program runs"),
     cuda_driver_is_unknown},
    {IN_CUDA_OR_HIP, CU_INSUFFICIENT_DRIVER, CANDIDATE(ASK_DOCTOR), cuda_driver_suits_runtime},
};

static const SignRow signs[] = {
    {"found no nvidia driver", SIGN_LIKELY | SIGN_AT_START_UP,
     "RuntimeError: Found no NVIDIA driver on your system."},
    {"libcuda.so cannot found", SIGN_LIKELY | SIGN_AT_START_UP,
     "AssertionError: libcuda.so cannot found!"},
    {"libnvidia-ml.so*cannot open shared object", SIGN_LIKELY | SIGN_AT_START_UP,
     "libnvidia-ml.so.1: cannot open shared object file: No such file or directory"},
    {"could not load*nvcuda.dll", SIGN_LIKELY | SIGN_AT_START_UP,
     "Could not load dynamic library 'nvcuda.dll'; dlerror: nvcuda.dll not found"},
    {"nvml shared library not found", SIGN_LIKELY | SIGN_AT_START_UP,
     "pynvml.NVMLError: NVML Shared Library Not Found"},
    {"nvmlerror_librarynotfound", SIGN_LIKELY | SIGN_AT_START_UP,
     "pynvml.nvml.NVMLError_LibraryNotFound"},
    {"nvidia driver was not detected", SIGN_LIKELY | SIGN_AT_START_UP,
     "WARNING: The NVIDIA Driver was not detected. GPU functionality will not be available."},
    {"couldn't communicate with the nvidia driver", SIGN_LIKELY | SIGN_AT_START_UP,
     "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."},
    {"could not select device driver*gpu", SIGN_LIKELY | SIGN_AT_START_UP,
     "docker: Error response from daemon: could not select device driver \"\" with capabilities: "
     "[[gpu]]."},
    {"driver not loaded", SIGN_LIKELY | SIGN_AT_START_UP,
     "nvidia-container-cli: initialization error: nvml error: driver not loaded"},
    {"driver library cannot be found", SIGN_LIKELY | SIGN_AT_START_UP,
     "numba.cuda.cudadrv.error.CudaSupportError: CUDA driver library cannot be found."},
    {"kernel driver does not appear to be running", SIGN_LIKELY | SIGN_AT_START_UP,
     "kernel driver does not appear to be running on this host: /proc/driver/nvidia/version does "
     "not exist"},
    {"could not find cuda drivers on your machine", SIGN_LIKELY | SIGN_AT_START_UP,
     "Could not find cuda drivers on your machine, GPU will not be used."},
    {"rock module is not loaded", SIGN_LIKELY | SIGN_AT_START_UP,
     "ROCk module is NOT loaded, possibly no GPU devices"},
};

const Cause cause_driver_missing = {
    .id = "driver-missing",
    .severity = SEVERITY_ERROR,
    .summary = "the GPU driver is not there for this program",
    .explanation = "The program needs libcuda.so.1, or AMD's kernel driver, and cannot reach it. "
                   "The library comes with the driver, not with the CUDA toolkit or a wheel. A "
                   "container gets it only when it is started with GPUs. The CUDA runtime reports "
                   "this as error 35, like a driver that is too old.",
    .fix = "install the driver; in a container, start it with --gpus all and the NVIDIA Container "
           "Toolkit",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
