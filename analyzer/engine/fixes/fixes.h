/* Remedies that several findings share. Each adds its words to a fix. */
#pragma once

#include "analyzer/engine/evidence/process.h"

/* "install driver 550 or newer", and the last driver for this GPU if it has one. */
void fix_driver(Text *fix, int level, const Gpu *gpu);
/* "use a build for sm_61", with the switches that make one. */
void fix_build(Text *fix, const Process *process, const Gpu *gpu);
/* "set HSA_OVERRIDE_GFX_VERSION=...; or ", where the GPU has a twin that the program runs on. */
void fix_override(Text *fix, const Process *process, const Gpu *gpu);
/* The variables that would keep the program off a GPU that was not hidden, and that cannot run
 * the library at `path`. */
void fix_with_mask(Text *fix, const Process *process, const GpuRecord *record, const char *path);
