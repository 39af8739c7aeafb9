/* NVIDIA's cache of compiled PTX, watched from outside: a miss is seen by the entry that it adds.
 */
#pragma once

#include "shim/hooks/hook.h"

extern const JitCache cuda_jit_cache;
