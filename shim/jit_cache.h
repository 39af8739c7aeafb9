/* NVIDIA's cache of compiled PTX, watched from outside: a miss is seen by the entry that it adds.
 */
#pragma once

#include "core/base.h"

/* Changes when an entry is added. */
uint64_t jit_cache_signature(void);
/* "hit", "miss" or "unknown", for a compile that began at this signature. */
const char *jit_cache_outcome(uint64_t before);
/* Traces its path, limit, size and writability, once. */
void jit_cache_trace(void);
