/* The simulated cuBLAS: the calls that ggml makes succeed, and compute nothing. */
#include "sim/cuda/runtime.h"

typedef enum { BLAS_OK = 0, BLAS_NOT_INITIALIZED = 1, BLAS_NOT_SUPPORTED = 15 } BlasStatus;

API(BlasStatus, cublasCreate_v2, (void **handle))
{
    static char any;
    *handle = &any;
    return BLAS_OK;
}

API(const char *, cublasGetStatusString, (BlasStatus status))
{
    return status == BLAS_OK              ? "success"
           : status == BLAS_NOT_SUPPORTED ? "the requested functionality is not supported"
                                          : "the library was not initialized";
}

static BlasStatus accept(const void *handle)
{
    return handle ? BLAS_OK : BLAS_NOT_INITIALIZED;
}

SAME(cublasDestroy_v2, accept);
SAME(cublasSetMathMode, accept);
SAME(cublasSetStream_v2, accept);
SAME(cublasSetWorkspace_v2, accept);
SAME(cublasSgemm_v2, accept);
SAME(cublasSgemmStridedBatched, accept);
SAME(cublasGemmEx, accept);
SAME(cublasGemmBatchedEx, accept);
SAME(cublasGemmStridedBatchedEx, accept);
SAME(cublasStrsmBatched, accept);
SAME(cublasGetStatusName, cublasGetStatusString);
