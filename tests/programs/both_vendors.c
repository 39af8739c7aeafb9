/* Initialises CUDA and HIP in one process, and prints how many GPUs each shows and what the
 * variables are afterwards. With an argument, HIP starts while cuInit is still running. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int cuInit(unsigned flags);
int cuDeviceGetCount(int *count);
int hipInit(unsigned flags);
int hipGetDeviceCount(int *count);

static void *start_cuda(void *count)
{
    cuInit(0);
    cuDeviceGetCount(count);
    return NULL;
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "unset";
}

int main(int argc, char **argv)
{
    (void)argv;
    int nvidia = 0;
    int amd = 0;
    pthread_t thread;
    if (argc > 1) {
        pthread_create(&thread, NULL, start_cuda, &nvidia);
        for (int waited = 0; waited < 10000 && !getenv("CUDA_VISIBLE_DEVICES"); waited++)
            usleep(1000);
    }
    hipInit(0);
    hipGetDeviceCount(&amd);
    if (argc > 1)
        pthread_join(thread, NULL);
    else
        start_cuda(&nvidia);
    printf("nvidia %d amd %d CUDA=%s HIP=%s ROCR=%s\n", nvidia, amd,
           variable("CUDA_VISIBLE_DEVICES"), variable("HIP_VISIBLE_DEVICES"),
           variable("ROCR_VISIBLE_DEVICES"));
    return 0;
}
