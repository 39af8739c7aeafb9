/* A program with no GPU code of its own, which starts rocBLAS on every GPU that it sees. */
#include <stdio.h>
#include <stdlib.h>

int hipGetDeviceCount(int *count);
int hipSetDevice(int device);
int hipDeviceGetPCIBusId(char *id, int size, int device);
void rocblas_initialize(void);

int main(void)
{
    int count = 0;
    if (hipGetDeviceCount(&count) != 0 || !count)
        puts("finished on the CPU");
    for (int device = 0; device < count; device++) {
        char address[32];
        if (hipSetDevice(device) != 0 || hipDeviceGetPCIBusId(address, sizeof address, device) != 0)
            return EXIT_FAILURE;
        rocblas_initialize();
        printf("finished on %s\n", address);
    }
    return EXIT_SUCCESS;
}
