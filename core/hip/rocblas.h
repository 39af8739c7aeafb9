/* rocBLAS keeps its kernels in a folder of per-target files, and aborts on a GPU that has none. */
#pragma once

#include "core/machine.h"

/* Starts as {0}. */
typedef struct {
    Text library, folder; /* `folder` is empty when none was found */
    Text targets;         /* separated by spaces */
    bool merged;          /* one file serves targets that cannot be told */
} Rocblas;

typedef enum {
    COVERAGE_UNKNOWN,
    COVERAGE_PRESENT,
    COVERAGE_FAMILY, /* only a sibling's, which some distributions patch rocBLAS to accept */
    COVERAGE_LACKING,
} Coverage;

/* Finds the folder that the library at this path would use. `chosen` is ROCBLAS_TENSILE_LIBPATH,
 * or NULL. */
void rocblas_locate(const char *library, const char *chosen, Rocblas *rocblas);
/* Takes in the name of one file of that folder. */
void rocblas_add_file(Rocblas *rocblas, const char *name);
Coverage rocblas_coverage(const Rocblas *rocblas, const Gpu *gpu);
void rocblas_free(Rocblas *rocblas);
