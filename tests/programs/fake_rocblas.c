/* A stand-in for rocBLAS. Unless it is PATCHED, it aborts past any handler, as the real one does
 * without kernels. */
#include <signal.h>
#include <stdlib.h>

void rocblas_initialize(void);

void rocblas_initialize(void)
{
#ifndef PATCHED
    signal(SIGABRT, SIG_DFL);
    abort();
#endif
}
