/* Questions for the real driver.
 * Usage: driver target | nvml | mask DURING AFTER | function FILE | launch FILE */
#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#define TIMED(call)                                                                           \
    do {                                                                                      \
        const double began = now_ms();                                                        \
        const int result = (int)(call);                                                       \
        printf("%.*s=%d:%.2fms ", (int)strcspn(#call, "("), #call, result, now_ms() - began); \
    } while (0)

static int print_target(void)
{
    int major = 0;
    int minor = 0;
    cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0);
    cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0);
    return printf("%d%d\n", major, minor) < 0 || !major;
}

/* A mask that is there only during cuInit must hold afterwards. */
static int print_masked_count(const char *during, const char *after)
{
    int count = 0;
    setenv("CUDA_VISIBLE_DEVICES", during, 1);
    cuInit(0);
    setenv("CUDA_VISIBLE_DEVICES", after, 1);
    cuDeviceGetCount(&count);
    return printf("%d\n", count) < 0;
}

static int time_nvml(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    int (*nvmlInitWithFlags)(unsigned) = library ? dlsym(library, "nvmlInitWithFlags") : NULL;
    if (!nvmlInitWithFlags)
        return 1;
    TIMED(nvmlInitWithFlags(2));
    return 0;
}

static int run_kernel(const char *path, int launches, int by_function)
{
    CUcontext context = NULL;
    CUlibrary library = NULL;
    CUkernel kernel = NULL;
    CUfunction function = NULL;
    CUdeviceptr memory = 0;
    unsigned arch = 0;
    void *arguments[] = {&memory};
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuMemAlloc(&memory, 8);
    TIMED(cuLibraryLoadFromFile(&library, path, NULL, NULL, 0, NULL, NULL, 0));
    TIMED(cuLibraryGetKernel(&kernel, library, "report"));
    function = (CUfunction)kernel;
    if (by_function)
        TIMED(cuKernelGetFunction(&function, kernel));
    while (launches--)
        TIMED(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, NULL));
    const CUresult result = cuMemcpyDtoH(&arch, memory, sizeof arch);
    printf("arch=%u\n", arch);
    return result != CUDA_SUCCESS || !arch;
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "mask") == 0)
        return print_masked_count(argv[2], argv[3]);
    if (argc < 2 || cuInit(0) != CUDA_SUCCESS)
        return 2;
    if (argc == 3)
        return run_kernel(argv[2], 2, strcmp(argv[1], "function") == 0);
    return strcmp(argv[1], "nvml") == 0 ? time_nvml() : print_target();
}
