/* The program that scripts/demo runs. Like llama.cpp, it spreads its work over every GPU that it
 * sees, dies when one of them cannot load its code, and uses the CPU when there is none. */
#include "core/cuda/types.h"

#include <stdio.h>
#include <stdlib.h>

#define X(name, parameters) CuResult name parameters;
CUDA_QUERIES(X)
#undef X
CuResult cuGetErrorString(CuResult error, const char **text);

/* Real code from CUDA 13, which cannot build for anything older than Turing. */
extern const char gpu_code[];
__asm__(".pushsection .nv_fatbin, \"a\"\n.balign 8\ngpu_code:\n"
        ".incbin \"tests/fixtures/cuda/cuda13.0-sm75+sm80+sm110+sm120+ptx120-zstd.fatbin\"\n"
        ".popsection");

static void check(CuResult result)
{
    const char *text = NULL;
    if (result == CU_OK)
        return;
    cuGetErrorString(result, &text);
    fprintf(stderr, "CUDA error: %s\n", text ? text : "unknown");
    exit(EXIT_FAILURE);
}

int main(void)
{
    int count = 0;
    if (cuInit(0) != CU_OK || cuDeviceGetCount(&count) != CU_OK)
        puts("finished on the CPU");
    for (CuDevice device = 0; device < count; device++) {
        char name[96];
        CuContext context = NULL;
        CuModule module = NULL;
        check(cuDeviceGetName(name, sizeof name, device));
        check(cuDevicePrimaryCtxRetain(&context, device));
        check(cuCtxSetCurrent(context));
        check(cuModuleLoadData(&module, gpu_code));
        printf("finished on %s\n", name);
    }
    return EXIT_SUCCESS;
}
