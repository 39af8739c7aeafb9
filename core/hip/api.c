#include "core/api.h"

#include "core/hip/calls.h"
#include "core/hip/judge.h"
#include "core/hip/rocblas.h"

/* clang-format off */
#define ERROR(number, name, message) {API_HIP, number, false, "hipError" name, "", message}
#define REFUSAL(number, name, message) {API_HIP, number, true, "hipError" name, "", message}
/* clang-format on */

static const GpuError errors[] = {
    REFUSAL(1, "InvalidValue", "invalid argument"),
    ERROR(2, "OutOfMemory", "out of memory"),
    ERROR(3, "NotInitialized", "initialization error"),
    ERROR(35, "InsufficientDriver", "driver version is insufficient for runtime version"),
    REFUSAL(98, "InvalidDeviceFunction", "invalid device function"),
    ERROR(100, "NoDevice", "no ROCm-capable device is detected"),
    ERROR(101, "InvalidDevice", "invalid device ordinal"),
    REFUSAL(200, "InvalidImage", "device kernel image is invalid"),
    REFUSAL(209, "NoBinaryForGpu", "no kernel image is available for execution on the device"),
    ERROR(218, "InvalidKernelFile", "invalid kernel file"),
    ERROR(303, "SharedObjectInitFailed", "shared object initialization failed"),
    ERROR(700, "IllegalAddress", "an illegal memory access was encountered"),
    ERROR(999, "Unknown", "unknown error"),
    {API_HIP, HSA_OUT_OF_RESOURCES, false, "HSA_STATUS_ERROR_OUT_OF_RESOURCES", "",
     "The runtime failed to allocate the necessary resources"},
};

static const ApiCall calls[] = {
#define X(name, version, role, parameters, arguments) {#name, API_HIP, role},
    HIP_CALLS(X)
#undef X
};

static bool has_hardware(const HostEvent *host)
{
    return host->amd_cards || host->amd_module;
}

static void describe_target(const Gpu *gpu, Text *into)
{
    if (gpu->real_target[0])
        text_add(into, "%s posing as ", gpu->real_target);
    text_put(into, gpu->target);
}

static void describe_driver(const Driver *driver, Text *into)
{
    text_add(into, "HIP %s", driver->version[0] ? driver->version : "of unknown version");
}

const Api hip_api = {
    .name = "HIP",
    .key = "amd",
    .vendor = VENDOR_AMD,
    .vendor_name = "AMD",
    .driver_noun = "runtime",
    .device_variable = "ROCR_VISIBLE_DEVICES",
    .driver_library = "libamdhip64",
    .no_device = HIP_NO_DEVICE,
    .variables = "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES GPU_DEVICE_ORDINAL "
                 "HSA_OVERRIDE_GFX_VERSION HSA_OVERRIDE_GFX_VERSION_# HSA_XNACK HSA_ENABLE_SDMA "
                 "HIP_ENABLE_DEFERRED_LOADING ROCBLAS_TENSILE_LIBPATH ROCM_PATH HIP_PATH",
    .libraries = "libamdhip64 libamd_comgr libamd_comgr_loader libhsa-runtime64 "
                 "libhsa-amd-aqlprofile64 libhsakmt libhiprtc libhiprtc-builtins libhipblas "
                 "libhipblaslt libhipdnn_backend libhipfft libhipfftw libhiprand libhipsolver "
                 "libhipsolver_fortran libhipsparse libhipsparselt libhiptensor librocblas "
                 "librocalution librocalution_hip librocdecode librocfft librocfft-device-* "
                 "librocjpeg librocrand librocroller librocshmem librocsolver librocsparse "
                 "librocm-core librocm-dbgapi librocm-debug-agent librocm_kpack librocm_smi64 "
                 "librocm_sysdeps_* librocprofiler-register librocprofiler-sdk "
                 "librocprofiler-sdk-* librocprofiler64 librocprofiler64v2 libroctracer64 "
                 "libroctx64 libMIOpen librccl",
    .runtime_libraries = "libamdhip64 libhsa-runtime64",
    .kernel_library = "librocblas",
    .kernel_library_name = "rocBLAS",
    .kernel_users = "librocblas libhipblas.",
    .home_variables = "HIP_PATH ROCM_PATH",
    .standard_folders = "/opt/rocm/lib /opt/rocm/lib64",
    .errors = errors,
    .error_count = COUNT(errors),
    .calls = calls,
    .call_count = COUNT(calls),
    .variant_marks = ":",
    .judge_set = hip_judge_set,
    .add_kernel_file = rocblas_add_file,
    .kernel_coverage = rocblas_coverage,
    .has_hardware = has_hardware,
    .describe_target = describe_target,
    .describe_driver = describe_driver,
};
