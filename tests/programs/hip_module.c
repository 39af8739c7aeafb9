/* Gives CODE to hipModuleLoadData on every GPU that it sees, and prints each result. */
#include <stdio.h>

#ifndef CODE
#define CODE "tests/fixtures/hip/gfx1100.hipfb"
#endif

int hipGetDeviceCount(int *count);
int hipSetDevice(int device);
int hipModuleLoadData(void **module, const void *image);

extern const char module_code[];
__asm__(".pushsection .rodata\n.balign 4096\nmodule_code:\n.incbin \"" CODE "\"\n.popsection");

int main(void)
{
    int count = 0;
    hipGetDeviceCount(&count);
    for (int device = 0; device < count; device++) {
        void *module = NULL;
        hipSetDevice(device);
        printf("GPU %d: %d\n", device, hipModuleLoadData(&module, module_code));
    }
    return 0;
}
