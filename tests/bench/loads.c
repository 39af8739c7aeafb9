/* Prints the microseconds that cuInit takes, and then the mean of a module load, in a process with
 * many libraries and mappings. Before each load it opens one more library, as Triton does.
 * Usage: loads FOLDER LIBRARIES MAPPINGS LOADS, where FOLDER holds 0.so, 1.so and so on. The image
 * is the `gpu_code` of the library that was opened last and has one. */
#include "sim/cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

static const void *image;

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void open_library(const char *folder, long number)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%ld.so", folder, number);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        exit(2);
    const void *code = dlsym(library, "gpu_code");
    image = code ? code : image;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return 2;
    const long libraries = strtol(argv[2], NULL, 10);
    const long mappings = strtol(argv[3], NULL, 10);
    const long loads = strtol(argv[4], NULL, 10);
    for (long i = 0; i < libraries; i++)
        open_library(argv[1], i);
    for (long i = 0; i < mappings; i++)
        if (mmap(NULL, 1, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
            MAP_FAILED)
            return 2;

    double began = now_us();
    CuContext context = NULL;
    if (cuInit(0) != CU_OK)
        return 2;
    const double start = now_us() - began;
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    double total = 0;
    for (long i = 0; i < loads; i++) {
        CuModule module = NULL;
        open_library(argv[1], libraries + i);
        began = now_us();
        if (cuModuleLoadData(&module, image) != CU_OK)
            return 2;
        total += now_us() - began;
    }
    printf("%.1f %.1f\n", start, loads ? total / (double)loads : 0);
    return 0;
}
