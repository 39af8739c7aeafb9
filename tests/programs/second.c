/* Another preload, which hooks malloc, dlsym and cuInit through RTLD_NEXT as such tools do. */
#include "core/base.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

EXPORT int cuInit(unsigned flags);

static void *next(void *handle, const char *name)
{
    static void *(*real)(void *, const char *);
    if (!real) {
        real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
        real = real(RTLD_NEXT, "dlsym");
    }
    void *volatile found = real(handle, name);
    return found;
}

EXPORT void *malloc(size_t size)
{
    static void *(*real)(size_t);
    if (!real)
        real = next(RTLD_NEXT, "malloc");
    return real(size);
}

EXPORT int cuInit(unsigned flags)
{
    int (*real)(unsigned) = next(dlopen("libcuda.so.1", RTLD_LAZY), "cuInit");
    puts("second: cuInit");
    return real(flags);
}

EXPORT void *dlsym(void *handle, const char *name)
{
    return strcmp(name, "cuInit") == 0 && handle != RTLD_NEXT ? (void *)cuInit : next(handle, name);
}
