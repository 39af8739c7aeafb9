#include "core/api.h"

#include "core/cuda/calls.h"
#include "core/cuda/judge.h"
#include "core/cuda/tables.h"

/* clang-format off */
#define ROW(number, refuses, name, driver_name, message) \
    {API_CUDA, number, refuses, "cudaError" name, driver_name, message}
#define ERROR(number, name, driver_name, message) \
    ROW(number, false, name, "CUDA_ERROR_" driver_name, message)
#define REFUSAL(number, name, driver_name, message) \
    ROW(number, true, name, "CUDA_ERROR_" driver_name, message)
#define RUNTIME_ERROR(number, name, message) ROW(number, false, name, "", message)
/* clang-format on */

static const GpuError errors[] = {
    ERROR(1, "InvalidValue", "INVALID_VALUE", "invalid argument"),
    ERROR(2, "MemoryAllocation", "OUT_OF_MEMORY", "out of memory"),
    ERROR(3, "InitializationError", "NOT_INITIALIZED", "initialization error"),
    ERROR(34, "StubLibrary", "STUB_LIBRARY", "CUDA driver is a stub library"),
    RUNTIME_ERROR(35, "InsufficientDriver",
                  "CUDA driver version is insufficient for CUDA runtime version"),
    ERROR(36, "CallRequiresNewerDriver", "CALL_REQUIRES_NEWER_DRIVER",
          "API call is not supported in the installed CUDA driver"),
    ERROR(46, "DevicesUnavailable", "DEVICE_UNAVAILABLE",
          "CUDA-capable device(s) is/are busy or unavailable"),
    RUNTIME_ERROR(98, "InvalidDeviceFunction", "invalid device function"),
    ERROR(100, "NoDevice", "NO_DEVICE", "no CUDA-capable device is detected"),
    ERROR(101, "InvalidDevice", "INVALID_DEVICE", "invalid device ordinal"),
    REFUSAL(200, "InvalidKernelImage", "INVALID_IMAGE", "device kernel image is invalid"),
    ERROR(201, "DeviceUninitialized", "INVALID_CONTEXT", "invalid device context"),
    REFUSAL(209, "NoKernelImageForDevice", "NO_BINARY_FOR_GPU",
            "no kernel image is available for execution on the device"),
    ERROR(218, "InvalidPtx", "INVALID_PTX", "a PTX JIT compilation failed"),
    ERROR(221, "JitCompilerNotFound", "JIT_COMPILER_NOT_FOUND",
          "PTX JIT compiler library not found"),
    REFUSAL(222, "UnsupportedPtxVersion", "UNSUPPORTED_PTX_VERSION",
            "the provided PTX was compiled with an unsupported toolchain."),
    ERROR(223, "JitCompilationDisabled", "JIT_COMPILATION_DISABLED",
          "PTX JIT compilation was disabled"),
    REFUSAL(300, "InvalidSource", "INVALID_SOURCE", "device kernel image is invalid"),
    ERROR(301, "FileNotFound", "FILE_NOT_FOUND", "file not found"),
    ERROR(304, "OperatingSystem", "OPERATING_SYSTEM",
          "OS call failed or operation not supported on this OS"),
    ERROR(500, "SymbolNotFound", "NOT_FOUND", "named symbol not found"),
    ERROR(700, "IllegalAddress", "ILLEGAL_ADDRESS", "an illegal memory access was encountered"),
    ERROR(719, "LaunchFailure", "LAUNCH_FAILED", "unspecified launch failure"),
    ERROR(801, "NotSupported", "NOT_SUPPORTED", "operation not supported"),
    ERROR(802, "SystemNotReady", "SYSTEM_NOT_READY", "system not yet initialized"),
    ERROR(803, "SystemDriverMismatch", "SYSTEM_DRIVER_MISMATCH",
          "system has unsupported display driver / cuda driver combination"),
    ERROR(804, "CompatNotSupportedOnDevice", "COMPAT_NOT_SUPPORTED_ON_DEVICE",
          "forward compatibility was attempted on non supported HW"),
    ERROR(999, "Unknown", "UNKNOWN", "unknown error"),
};

static const ApiCall calls[] = {
#define X(name, version, role, parameters, arguments) {#name, API_CUDA, role},
    CUDA_CALLS(X)
#undef X
};

static bool has_hardware(const HostEvent *host)
{
    return host->nvidia_cards || (host->nvidia_module && *host->nvidia_module) || host->jetson;
}

static void describe_target(const Gpu *gpu, Text *into)
{
    SmTarget sm;
    if (sm_parse(gpu->target, &sm))
        text_add(into, "compute %d.%d", sm.number / 10, sm.number % 10);
    else
        text_put(into, gpu->target);
}

static void describe_driver(const Driver *driver, Text *into)
{
    if (driver->version[0] && driver->level)
        text_add(into, "%s (CUDA %d.%d)", driver->version, LEVEL_PARTS(driver->level));
    else if (driver->level)
        text_add(into, "for CUDA %d.%d", LEVEL_PARTS(driver->level));
    else
        text_put(into, driver->version[0] ? driver->version : "of unknown version");
}

const Api cuda_api = {
    .name = "CUDA",
    .key = "nvidia",
    .vendor = VENDOR_NVIDIA,
    .vendor_name = "NVIDIA",
    .driver_noun = "driver",
    .device_variable = "CUDA_VISIBLE_DEVICES",
    .driver_library = "libcuda",
    .system_driver = "libcuda.so.1",
    .no_device = CU_NO_DEVICE,
    .variables = "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER CUDA_MODULE_LOADING CUDA_FORCE_PTX_JIT "
                 "CUDA_FORCE_JIT CUDA_DISABLE_PTX_JIT CUDA_DISABLE_JIT CUDA_CACHE_DISABLE "
                 "CUDA_CACHE_PATH CUDA_CACHE_MAXSIZE CUDA_FORCE_PRELOAD_LIBRARIES "
                 "CUDA_LAUNCH_BLOCKING CUDA_MPS_PIPE_DIRECTORY NVIDIA_VISIBLE_DEVICES "
                 "NVIDIA_DRIVER_CAPABILITIES",
    .libraries = "libcuda libcudart libcudadebugger libnvidia-* libnvcuvid libnvoptix libnvrtc "
                 "libnvrtc-builtins libnvJitLink libnvfatbin libcublas libcublasLt libcublasmp "
                 "libnvblas libcudnn libcudnn_* libcufft libcufftw libcufftMp libcurand "
                 "libcusolver libcusolverMg libcusolverMp libcusparse libcusparseLt libcudss "
                 "libcutensor libcutensorMg libcutensorMp libcutensornet libcustatevec libcupti "
                 "libcufile libcufile_rdma libnccl libnvshmem libnvshmem_host libnppc libnppial "
                 "libnppicc libnppicom libnppidei libnppif libnppig libnppim libnppist libnppisu "
                 "libnppitc libnpps libnvjpeg libnvjpeg2k libnvinfer libnvinfer_* libnvonnxparser",
    .runtime_libraries = "libcuda libcudart",
    .wheel_folders = "nvidia/*/lib",
    .errors = errors,
    .error_count = COUNT(errors),
    .calls = calls,
    .call_count = COUNT(calls),
    .variant_marks = "af",
    .judge_set = cuda_judge_set,
    .has_hardware = has_hardware,
    .describe_target = describe_target,
    .describe_driver = describe_driver,
};
