/* rocBLAS keeps its kernels in a folder of per-target files, and aborts on a GPU that has none. */
#pragma once

#include "core/kernels.h"
#include "core/machine.h"

/* Finds the folder that the library at this path would use. `chosen` is ROCBLAS_TENSILE_LIBPATH,
 * or NULL. */
void rocblas_locate(const char *library, const char *chosen, KernelStore *rocblas);
/* Takes in the name or path of one file of that folder. */
void rocblas_add_file(KernelStore *rocblas, const char *path);
Coverage rocblas_coverage(const KernelStore *rocblas, const Gpu *gpu);
