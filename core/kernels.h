/* The kernels that a maths library keeps in a folder of per-target files, as rocBLAS does. */
#pragma once

#include "core/text.h"

/* Starts as {0}. */
typedef struct {
    Text library, folder; /* `folder` is empty when none was found */
    Text targets;         /* separated by spaces */
    bool merged;          /* one file serves targets that cannot be told */
} KernelStore;

typedef enum {
    COVERAGE_UNKNOWN,
    COVERAGE_PRESENT,
    COVERAGE_FAMILY, /* only a sibling's, which some distributions patch the library to accept */
    COVERAGE_LACKING,
} Coverage;

static inline void kernel_store_free(KernelStore *store)
{
    text_free(&store->library);
    text_free(&store->folder);
    text_free(&store->targets);
    store->merged = false;
}
