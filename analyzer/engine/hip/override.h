/* HSA_OVERRIDE_GFX_VERSION, which makes a GPU pose as another target. */
#pragma once

#include "analyzer/engine/evidence/process.h"
#include "core/hip/tables.h"

#define GFX_OVERRIDE "HSA_OVERRIDE_GFX_VERSION"

/* What the GPU is, whatever it poses as. */
GfxTarget gfx_real_target(const Gpu *gpu);
/* Adds "set HSA_OVERRIDE_GFX_VERSION=...; or ", where the GPU has a twin that the program runs on.
 */
void fix_override(Text *fix, const Process *process, const Gpu *gpu);
/* Adds the assignment that makes this GPU, and no GPU of another kind, pose as `twin`. */
void gfx_add_override(Text *into, const Process *process, const Gpu *gpu, const char *twin);
