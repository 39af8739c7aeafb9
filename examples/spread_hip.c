/* A HIP program with one embedded kernel, which it launches on every GPU that it sees. It registers
 * the kernel as hipcc's output does, so it builds with any C compiler:
 *
 *   cc -DCODE='"tests/fixtures/hip/gfx1100.hipfb"' examples/spread_hip.c -lamdhip64
 *
 * With a file as its argument, it loads that as a module too. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef CODE
#define CODE "tests/fixtures/hip/gfx1100.hipfb"
#endif

typedef struct {
    unsigned x, y, z;
} Dimensions;

void **__hipRegisterFatBinary(const void *wrapper);
void __hipRegisterFunction(void **modules, const void *stub, const char *device_function,
                           const char *name, unsigned thread_limit, void *tid, void *bid,
                           void *block, void *grid, int *warp);
int hipGetDeviceCount(int *count);
int hipSetDevice(int device);
int hipDeviceGetPCIBusId(char *id, int size, int device);
int hipMalloc(void **memory, size_t size);
int hipLaunchKernel(const void *stub, Dimensions grid, Dimensions block, void **arguments,
                    size_t shared, void *stream);
int hipModuleLoad(void **module, const char *path);
const char *hipGetErrorString(int error);

extern const char gpu_code[];
__asm__(".pushsection .hip_fatbin, \"a\"\n.balign 4096\ngpu_code:\n.incbin \"" CODE
        "\"\n.popsection");

static const char stub;

__attribute__((constructor)) static void register_kernel(void)
{
    static const struct {
        uint32_t magic, version;
        const void *code, *unused;
    } wrapper = {0x48495046, 1, gpu_code, NULL};
    __hipRegisterFunction(__hipRegisterFatBinary(&wrapper), &stub, "fill", "fill", -1U, NULL, NULL,
                          NULL, NULL, NULL);
}

static void check(int error)
{
    if (!error)
        return;
    fprintf(stderr, "ROCm error: %s\n", hipGetErrorString(error));
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    int count = 0;
    if (hipGetDeviceCount(&count) != 0 || !count)
        puts("finished on the CPU");
    for (int device = 0; device < count; device++) {
        char address[32];
        void *memory = NULL;
        void *module = NULL;
        int value = 1;
        check(hipSetDevice(device));
        check(hipDeviceGetPCIBusId(address, sizeof address, device));
        check(hipMalloc(&memory, 256));
        check(hipLaunchKernel(&stub, (Dimensions){1, 1, 1}, (Dimensions){64, 1, 1},
                              (void *[]){&memory, &value}, 0, NULL));
        if (argc > 1)
            check(hipModuleLoad(&module, argv[1]));
        printf("finished on %s\n", address);
    }
    return EXIT_SUCCESS;
}
