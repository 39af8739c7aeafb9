/* Picks GPUs in one of the ways that programs do, and prints the address of each that it has used.
 * Usage: chooser MAPPED_LIBRARY WORK WAY [VALUE]
 *
 * WORK is `mapped` (that library's code), `memory` (no kernels), a file of code, or a library that
 * is opened after cuInit. WAY is `all`, `last`, `first-that-works`, `forked-trials`, `name`, or one
 * of llama.cpp's options: -sm none, -mg N, -dev CUDAN, -ts 0,1. */
#include "sim/cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *work;
static void *mapped;

static CuResult run_on(int ordinal)
{
    CuContext context = NULL;
    CuModule module = NULL;
    void *memory = NULL;
    CuResult result = cuDevicePrimaryCtxRetain(&context, ordinal);
    result = result ? result : cuCtxSetCurrent(context);
    if (result || string_equal(work, "memory"))
        return result ? result : cuMemAlloc_v2(&memory, 64);
    if (string_equal(work, "mapped"))
        return cuModuleLoadData(&module, dlsym(mapped, "gpu_code"));
    if (strstr(work, ".so"))
        return cuModuleLoadData(&module, dlsym(dlopen(work, RTLD_NOW), "gpu_code"));
    return cuModuleLoad(&module, work);
}

static bool try_out(int ordinal)
{
    char address[32];
    return run_on(ordinal) == CU_OK &&
           cuDeviceGetPCIBusId(address, sizeof address, ordinal) == CU_OK && puts(address) >= 0;
}

static void use(int ordinal)
{
    if (!try_out(ordinal))
        exit(EXIT_FAILURE);
}

/* The first GPU on which a child succeeds, or the number of GPUs. */
static int forked_trials(void)
{
    enum { NO_SUCH_GPU = 2 };
    for (int ordinal = 0;; ordinal++) {
        int status = 0;
        CuDevice device = 0;
        if (fork() == 0)
            exit(cuInit(0) || cuDeviceGet(&device, ordinal) ? NO_SUCH_GPU
                                                            : run_on(ordinal) != CU_OK);
        if (wait(&status) < 0 || WEXITSTATUS(status) != 1)
            return ordinal;
    }
}

static bool is_chosen(const char *way, const char *value, int ordinal, int count)
{
    char name[64] = "";
    cuDeviceGetName(name, sizeof name, ordinal);
    if (string_equal(way, "name"))
        return string_equal(name, value);
    if (string_equal(way, "-ts"))
        return (size_t)ordinal * 2 < strlen(value) && value[(size_t)ordinal * 2] == '1';
    if (string_equal(way, "last"))
        return ordinal == count - 1;
    return !string_equal(way, "-sm") || ordinal == 0;
}

int main(int argc, char **argv)
{
    if (argc < 4 || !(mapped = dlopen(argv[1], RTLD_NOW)))
        return 2;
    work = argv[2];
    const char *way = argv[3];
    const char *value = argc > 4 ? argv[4] : "";
    int only = string_equal(way, "forked-trials") ? forked_trials() : -1;
    if (string_equal(way, "-mg") || string_equal(way, "-dev"))
        only = (int)strtol(value + strcspn(value, "0123456789"), NULL, 10);

    int count = 0;
    if (cuInit(0) != CU_OK || cuDeviceGetCount(&count) != CU_OK)
        return EXIT_FAILURE;
    if (only >= 0)
        use(only);
    for (int ordinal = 0; only < 0 && ordinal < count; ordinal++)
        if (string_equal(way, "first-that-works"))
            only = try_out(ordinal) ? ordinal : -1;
        else if (is_chosen(way, value, ordinal, count))
            use(ordinal);
    return EXIT_SUCCESS;
}
