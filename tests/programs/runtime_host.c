/* The least that starts a CUDA runtime. The tests link it to NVIDIA's own. */
#include <stdio.h>

int cudaGetDeviceCount(int *count);

int main(void)
{
    int count = 0;
    printf("cudaGetDeviceCount %d\n", cudaGetDeviceCount(&count));
    return 0;
}
