/* The simulated cudart: memory, streams, events and graphs. Copies are real, and all work is done
 * by the time that a call returns. */
#include "sim/cuda/runtime.h"

#include <stdlib.h>
#include <string.h>

API(CuResult, cudaMalloc, (void **memory, size_t size))
{
    const CuResult result = runtime_attach();
    return result != CU_OK ? result : runtime_note(runtime_driver.cuMemAlloc_v2(memory, size));
}

API(CuResult, cudaFree, (void *memory))
{
    const CuResult result = runtime_attach();
    return result != CU_OK ? result : runtime_driver.cuMemFree_v2(memory);
}

API(CuResult, cudaMemGetInfo, (size_t * available, size_t *total))
{
    const CuResult result = runtime_attach();
    return result != CU_OK ? result
                           : runtime_note(runtime_driver.cuMemGetInfo_v2(available, total));
}

API(CuResult, cudaMallocHost, (void **memory, size_t size))
{
    const CuResult result = runtime_attach();
    return result == CU_OK && posix_memalign(memory, 4096, size) ? runtime_note(CU_OUT_OF_MEMORY)
                                                                 : result;
}

API(CuResult, cudaFreeHost, (void *memory))
{
    free(memory);
    return CU_OK;
}

API(CuResult, cudaMemcpy, (void *to, const void *from, size_t size))
{
    const CuResult result = runtime_attach();
    if (result == CU_OK && size)
        memmove(to, from, size);
    return result;
}

API(CuResult, cudaMemcpyPeerAsync,
    (void *to, int to_device, const void *from, int from_device, size_t size))
{
    return to_device < 0 || from_device < 0 ? runtime_note(CU_INVALID_DEVICE)
                                            : cudaMemcpy(to, from, size);
}

API(CuResult, cudaMemcpy2DAsync,
    (char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width, size_t height))
{
    CuResult result = CU_OK;
    for (size_t row = 0; result == CU_OK && row < height; row++)
        result = cudaMemcpy(to + row * to_pitch, from + row * from_pitch, width);
    return result;
}

API(CuResult, cudaMemset, (void *to, int value, size_t size))
{
    const CuResult result = runtime_attach();
    if (result == CU_OK && size)
        memset(to, value, size);
    return result;
}

static CuResult make_handle(void **handle)
{
    static char any;
    *handle = &any;
    return runtime_attach();
}

static CuResult end_capture(void *stream, void **graph)
{
    (void)stream;
    return make_handle(graph);
}

static CuResult is_capturing(void *stream, int *status)
{
    (void)stream;
    *status = 0;
    return runtime_attach();
}

static CuResult synchronise(void)
{
    return runtime_attach();
}

static CuResult ignore(void)
{
    return CU_OK;
}

SAME(cudaMallocManaged, cudaMalloc);
SAME(cudaHostAlloc, cudaMallocHost);
SAME(cudaMemcpyAsync, cudaMemcpy);
SAME(cudaMemsetAsync, cudaMemset);
SAME(cudaStreamCreate, make_handle);
SAME(cudaStreamCreateWithFlags, make_handle);
SAME(cudaEventCreate, make_handle);
SAME(cudaEventCreateWithFlags, make_handle);
SAME(cudaGraphInstantiate, make_handle);
SAME(cudaStreamEndCapture, end_capture);
SAME(cudaStreamIsCapturing, is_capturing);
SAME(cudaDeviceSynchronize, synchronise);
SAME(cudaStreamSynchronize, synchronise);
SAME(cudaEventSynchronize, synchronise);
SAME(cudaEventRecord, synchronise);
SAME(cudaStreamWaitEvent, synchronise);
SAME(cudaStreamBeginCapture, synchronise);
SAME(cudaGraphExecUpdate, synchronise);
SAME(cudaGraphLaunch, synchronise);
SAME(cudaHostRegister, synchronise);
SAME(cudaSetDeviceFlags, ignore);
SAME(cudaDeviceReset, ignore);
SAME(cudaHostUnregister, ignore);
SAME(cudaStreamDestroy, ignore);
SAME(cudaEventDestroy, ignore);
SAME(cudaGraphDestroy, ignore);
SAME(cudaGraphExecDestroy, ignore);
SAME(__cudaRegisterVar, ignore);
SAME(__cudaRegisterFatBinaryEnd, ignore);
SAME(__cudaUnregisterFatBinary, ignore);
SAME(__cudaInitModule, ignore);
