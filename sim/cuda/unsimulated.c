/* The rest of a library's public calls. They must exist for a program to load. Each says once
 * that it is not simulated, and fails with the library's own "not supported".
 *
 * SIM_NAMES is a file of UNSIMULATED(name) lines, made from the lists in exports/. The
 * definitions are weak, so that a simulated call replaces its stand-in. */
#include "core/base.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((noinline)) static int refuse(const char *name, atomic_flag *told)
{
    if (!atomic_flag_test_and_set(told))
        dprintf(STDERR_FILENO, "gpuguard simulator: %s is not simulated\n", name);
    return SIM_NOT_SUPPORTED;
}

#define UNSIMULATED(name)                        \
    EXPORT int name(void) __attribute__((weak)); \
    EXPORT int name(void)                        \
    {                                            \
        static atomic_flag told;                 \
        return refuse(#name, &told);             \
    }
#include SIM_NAMES
