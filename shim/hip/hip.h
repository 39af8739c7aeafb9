/* The hooks of AMD's runtime. */
#pragma once

#include "core/hip/calls.h"
#include "shim/hooks/hook.h"

typedef enum { HIP_CALLS(HOOK_INDEX) HIP_HOOK_COUNT } HipHook;
HIP_CALLS(HOOK_PROTOTYPE)
