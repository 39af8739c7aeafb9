/* Remedies that several findings share. Each adds its words to a fix. */
#pragma once

#include "analyzer/engine/evidence/process.h"

/* "use a build for sm_61", with the switches that make one. */
void fix_build(Text *fix, const Process *process, const Gpu *gpu);
/* The variables that would keep the program off a GPU that was not hidden, and that cannot run
 * the library at `path`. */
void fix_with_mask(Text *fix, const Process *process, const GpuRecord *record, const char *path);
