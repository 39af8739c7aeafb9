// The kernel reports the architecture that it was compiled for, which shows the image in use.
#include <cstdio>

extern "C" __global__ void report(unsigned *out)
{
#ifdef __CUDA_ARCH__
    out[0] = __CUDA_ARCH__;
#endif
    for (unsigned i = 0; i < 1000; i++)
        out[1] = out[1] * 31 + i;
}

int main()
{
    int count = 0;
    unsigned *device = nullptr;
    unsigned result[2] = {0, 0};
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
        puts("no GPU");
        return 0;
    }
    cudaMalloc(&device, sizeof result);
    cudaMemset(device, 0, sizeof result);
    report<<<1, 1>>>(device);
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaMemcpy(result, device, sizeof result, cudaMemcpyDeviceToHost);
    printf("error %d arch %u sum %u\n", error, result[0], result[1]);
    return error != cudaSuccess;
}
