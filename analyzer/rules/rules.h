/* The rules that causes.c lists, and the clues that several of them give. */
#pragma once

#include "analyzer/diagnosis.h"

typedef void Rule(const Inquiry *inquiry);

/* code.c */
Rule rule_no_code, rule_partial_code, rule_compressed_code, rule_ptx_version, rule_runtime_version,
    rule_unknown_code;
/* amd.c */
Rule rule_rocblas, rule_override, rule_mixed_stacks, rule_topology;
/* guard.c */
Rule rule_gpu_hidden, rule_trace_damaged;
/* driver.c */
Rule rule_runtime_too_new, rule_init_failed, rule_call_failed;

void clue_gpu(Finding *finding, const Process *process, const GpuRecord *record);
/* The driver, and the runtime when it is known. */
void clue_driver(Finding *finding, const Process *process, Vendor vendor);
void clue_code(Finding *finding, const char *path, const Code *code);
void clue_failure(Finding *finding, const char *label, const Failure *failure);

/* Adds "install driver 550 or newer", and the last driver for this GPU if it has one. */
void fix_driver(Text *fix, int level, const Gpu *gpu);
/* Adds the variables that would keep the program off a GPU that was not hidden. */
void fix_with_mask(Finding *finding, const Process *process, const GpuRecord *record);
/* Adds "set HSA_OVERRIDE_GFX_VERSION=...; or ", where the GPU has a twin that the program runs on.
 */
bool fix_override(Text *fix, const Process *process, const Gpu *gpu);
/* Marks the finding as being about this backend, on this GPU or on any. */
void about_backend(Finding *finding, const Process *process, const char *path, const Gpu *gpu);
/* Whether an earlier rule has already found an error in this process. */
bool is_explained(const Inquiry *inquiry);
