#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"
#include "core/hip/types.h"

static const ErrorRow errors[] = {
    {IN_CUDA_OR_HIP, CU_OUT_OF_MEMORY, CONFIRMED(RANK_USUAL), is_of_call},
    {IN_CUDA_OR_HIP, CU_OUT_OF_MEMORY, LIKELY(RANK_USUAL), NULL},
    {IN_CUDA_OR_HIP, CU_DEVICE_UNAVAILABLE, CANDIDATE("nvidia-smi"), NULL},
    {IN_HIP, HSA_OUT_OF_RESOURCES, CANDIDATE(ASK_DOCTOR), NULL},
};

static const SignRow signs[] = {
    {"outofmemoryerror*tried to allocate", SIGN_SURE,
     "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB."},
    {"torch.*outofmemoryerror", SIGN_LIKELY, "torch.cuda.OutOfMemoryError"},
    {"cupy.*outofmemoryerror", SIGN_LIKELY,
     "cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 8,000,000,000 bytes"},
    {"allocation on device", SIGN_LIKELY, "Allocation on device 0 would exceed allowed memory."},
    {"erroroutofdevicememory", SIGN_LIKELY, "vk::Device::allocateMemory: ErrorOutOfDeviceMemory"},
    {"the resource allocation failed", SIGN_LIKELY, "cuBLAS error: the resource allocation failed"},
    {"status_alloc_failed", SIGN_LIKELY,
     "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate(handle)"},
    {"cudamalloc failed", SIGN_LIKELY,
     "allocating 2508.00 MiB on device 0: cudaMalloc failed: out of memory"},
    {"not enough gpu*memory", SIGN_LIKELY,
     "RuntimeError: Could not allocate tensor with 52428800 bytes. There is not enough GPU video "
     "memory available!"},
    {"gpu out of memory", SIGN_LIKELY, "RuntimeError: GPU out of memory"},
    {"unable to allocate cuda", SIGN_LIKELY,
     "error loading model: unable to allocate CUDA0 buffer"},
    {"unable to allocate rocm", SIGN_LIKELY,
     "error loading model: unable to allocate ROCm0 buffer"},
    {"failed to allocate cuda*buffer", SIGN_LIKELY,
     "ggml_gallocr_reserve_n: failed to allocate CUDA0 buffer of size 2629828608"},
    {"failed to allocate rocm*buffer", SIGN_LIKELY,
     "ggml_gallocr_reserve_n: failed to allocate ROCm0 buffer of size 2629828608"},
    {"no available memory for the cache blocks", SIGN_LIKELY,
     "ValueError: No available memory for the cache blocks."},
    {"free memory on device*is less than desired", SIGN_LIKELY,
     "ValueError: Free memory on device (5.1/23.5 GiB) on startup is less than desired GPU memory "
     "utilization"},
    {"resource_exhausted*out of memory", SIGN_LIKELY,
     "XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 4294967296 "
     "bytes."},
    {"oom when allocating tensor", SIGN_LIKELY,
     "ResourceExhaustedError: OOM when allocating tensor with shape[32,512,512]"},
};

const Cause cause_out_of_memory = {
    .id = "out-of-memory",
    .severity = SEVERITY_ERROR,
    .summary = "the GPU is out of memory",
    .explanation = "The GPU and the code suit each other, but an allocation failed. Other "
                   "processes may hold part of the memory.",
    .fix = "use a smaller model, context or batch, or end other programs on this GPU",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
