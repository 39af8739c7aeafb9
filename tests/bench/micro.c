/* Prints the nanoseconds that one call takes, at best over several rounds.
 * Usage: micro dlsym | micro launch FATBIN */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { ROUNDS = 30, CALLS = 100000 };

typedef int Launch(void *function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   unsigned, void *, void **, void **);

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* The way of cudart: every call through cuGetProcAddress, and a kernel from a library. */
static Launch *prepare_launch(const char *path, void **kernel)
{
    int (*find)(const char *, void *, int, unsigned long) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress");
    int (*init)(unsigned) = NULL;
    int (*retain)(void **, int) = NULL;
    int (*set_current)(void *) = NULL;
    int (*load)(void **, const char *, void *, void *, unsigned, void *, void *, unsigned) = NULL;
    int (*get_kernel)(void **, void *, const char *) = NULL;
    Launch *launch = NULL;
    void *handle = NULL;
    if (find("cuInit", &init, 12000, 0) || find("cuDevicePrimaryCtxRetain", &retain, 12000, 0) ||
        find("cuCtxSetCurrent", &set_current, 12000, 0) ||
        find("cuLibraryLoadFromFile", &load, 12000, 0) ||
        find("cuLibraryGetKernel", &get_kernel, 12000, 0) ||
        find("cuLaunchKernel", &launch, 12000, 0) || init(0) || retain(&handle, 0) ||
        set_current(handle) || load(&handle, path, NULL, NULL, 0, NULL, NULL, 0) ||
        get_kernel(kernel, handle, "gg_bump"))
        return NULL;
    return launch;
}

int main(int argc, char **argv)
{
    void *kernel = NULL;
    Launch *launch = argc == 3 ? prepare_launch(argv[2], &kernel) : NULL;
    void *libm = dlopen("libm.so.6", RTLD_NOW);
    if (argc < 2 || (!launch && strcmp(argv[1], "dlsym") != 0))
        return 2;
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        const double began = now_ns();
        for (int call = 0; call < CALLS; call++)
            if (launch ? launch(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL) != 0
                       : !dlsym(libm, "cbrt"))
                return 1;
        const double each = (now_ns() - began) / CALLS;
        best = each < best ? each : best;
    }
    printf("%.2f\n", best);
    return 0;
}
