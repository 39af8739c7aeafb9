#include "core/errors.h"

#include "core/cuda/types.h"
#include "core/hip/types.h"

#define CUDA(number, name, driver_name, message)                               \
    {                                                                          \
        API_CUDA, number, "cudaError" name, "CUDA_ERROR_" driver_name, message \
    }

#define HIP(number, name, message)                    \
    {                                                 \
        API_HIP, number, "hipError" name, "", message \
    }

const GpuError gpu_errors[] = {
    CUDA(1, "InvalidValue", "INVALID_VALUE", "invalid argument"),
    CUDA(2, "MemoryAllocation", "OUT_OF_MEMORY", "out of memory"),
    CUDA(3, "InitializationError", "NOT_INITIALIZED", "initialization error"),
    CUDA(34, "StubLibrary", "STUB_LIBRARY", "CUDA driver is a stub library"),
    {API_CUDA, 35, "cudaErrorInsufficientDriver", "",
     "CUDA driver version is insufficient for CUDA runtime version"},
    CUDA(36, "CallRequiresNewerDriver", "CALL_REQUIRES_NEWER_DRIVER",
         "API call is not supported in the installed CUDA driver"),
    CUDA(46, "DevicesUnavailable", "DEVICE_UNAVAILABLE",
         "CUDA-capable device(s) is/are busy or unavailable"),
    {API_CUDA, 98, "cudaErrorInvalidDeviceFunction", "", "invalid device function"},
    CUDA(100, "NoDevice", "NO_DEVICE", "no CUDA-capable device is detected"),
    CUDA(101, "InvalidDevice", "INVALID_DEVICE", "invalid device ordinal"),
    CUDA(200, "InvalidKernelImage", "INVALID_IMAGE", "device kernel image is invalid"),
    CUDA(201, "DeviceUninitialized", "INVALID_CONTEXT", "invalid device context"),
    CUDA(209, "NoKernelImageForDevice", "NO_BINARY_FOR_GPU",
         "no kernel image is available for execution on the device"),
    CUDA(218, "InvalidPtx", "INVALID_PTX", "a PTX JIT compilation failed"),
    CUDA(221, "JitCompilerNotFound", "JIT_COMPILER_NOT_FOUND",
         "PTX JIT compiler library not found"),
    CUDA(222, "UnsupportedPtxVersion", "UNSUPPORTED_PTX_VERSION",
         "the provided PTX was compiled with an unsupported toolchain."),
    CUDA(223, "JitCompilationDisabled", "JIT_COMPILATION_DISABLED",
         "PTX JIT compilation was disabled"),
    CUDA(300, "InvalidSource", "INVALID_SOURCE", "device kernel image is invalid"),
    CUDA(301, "FileNotFound", "FILE_NOT_FOUND", "file not found"),
    CUDA(304, "OperatingSystem", "OPERATING_SYSTEM",
         "OS call failed or operation not supported on this OS"),
    CUDA(500, "SymbolNotFound", "NOT_FOUND", "named symbol not found"),
    CUDA(700, "IllegalAddress", "ILLEGAL_ADDRESS", "an illegal memory access was encountered"),
    CUDA(719, "LaunchFailure", "LAUNCH_FAILED", "unspecified launch failure"),
    CUDA(801, "NotSupported", "NOT_SUPPORTED", "operation not supported"),
    CUDA(802, "SystemNotReady", "SYSTEM_NOT_READY", "system not yet initialized"),
    CUDA(803, "SystemDriverMismatch", "SYSTEM_DRIVER_MISMATCH",
         "system has unsupported display driver / cuda driver combination"),
    CUDA(804, "CompatNotSupportedOnDevice", "COMPAT_NOT_SUPPORTED_ON_DEVICE",
         "forward compatibility was attempted on non supported HW"),
    CUDA(999, "Unknown", "UNKNOWN", "unknown error"),

    HIP(1, "InvalidValue", "invalid argument"),
    HIP(2, "OutOfMemory", "out of memory"),
    HIP(3, "NotInitialized", "initialization error"),
    HIP(35, "InsufficientDriver", "driver version is insufficient for runtime version"),
    HIP(98, "InvalidDeviceFunction", "invalid device function"),
    HIP(100, "NoDevice", "no ROCm-capable device is detected"),
    HIP(101, "InvalidDevice", "invalid device ordinal"),
    HIP(200, "InvalidImage", "device kernel image is invalid"),
    HIP(209, "NoBinaryForGpu", "no kernel image is available for execution on the device"),
    HIP(218, "InvalidKernelFile", "invalid kernel file"),
    HIP(303, "SharedObjectInitFailed", "shared object initialization failed"),
    HIP(700, "IllegalAddress", "an illegal memory access was encountered"),
    HIP(999, "Unknown", "unknown error"),
    {API_HIP, HSA_OUT_OF_RESOURCES, "HSA_STATUS_ERROR_OUT_OF_RESOURCES", "",
     "The runtime failed to allocate the necessary resources"},
};
const size_t gpu_error_count = COUNT(gpu_errors);

const GpuError *error_find(ApiId api, int number)
{
    EACH (error, gpu_errors, gpu_error_count)
        if (error->api == api && error->number == number)
            return error;
    return NULL;
}

void error_describe(ApiId api, int number, Text *into)
{
    const GpuError *error = error_find(api, number);
    text_add(into, "error %d", number);
    if (error)
        text_add(into, ", \"%s\"", error->message);
}

bool error_refuses_code(ApiId api, int number)
{
    if (api == API_HIP)
        return number == HIP_INVALID_VALUE || number == HIP_INVALID_DEVICE_FUNCTION ||
               number == HIP_NO_BINARY_FOR_GPU;
    return number == CU_INVALID_IMAGE || number == CU_NO_BINARY_FOR_GPU ||
           number == CU_UNSUPPORTED_PTX_VERSION || number == CU_INVALID_SOURCE;
}
