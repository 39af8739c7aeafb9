/* A stand-in for rocBLAS: it aborts, as the real one does without kernels, unless it is PATCHED. */
#include <stdlib.h>

void rocblas_initialize(void);

void rocblas_initialize(void)
{
#ifndef PATCHED
    abort();
#endif
}
