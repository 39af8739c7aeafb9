/* The rules that causes.c lists, and the clues that several of them give. */
#pragma once

#include "analyzer/engine/diagnosis.h"

typedef void Rule(const Inquiry *inquiry);

/* code.c */
Rule rule_no_code, rule_partial_code, rule_compressed_code, rule_ptx_version, rule_runtime_version,
    rule_unknown_code;
/* amd.c */
Rule rule_rocblas, rule_override, rule_mixed_stacks, rule_topology;
/* guard.c */
Rule rule_gpu_hidden, rule_trace_damaged;
/* driver.c */
Rule rule_runtime_too_new, rule_call_failed;
/* versions.c */
Rule rule_driver_lacks_gpu, rule_compression_floor, rule_ptx_floor;
/* host.c, libraries.c */
Rule rule_short_mask, rule_shadowed, rule_jetson;
/* jit.c */
Rule rule_jit, rule_jit_cache, rule_jit_disabled, rule_nvrtc, rule_older_code;
/* crash.c */
Rule rule_crash, rule_illegal_instruction, rule_cpu_fallback;

/* Runs for every cause, after its own rule: adds what errors and messages say of it. */
Rule rule_reported;

/* The causes that an error points to. */
typedef struct {
    const char *causes[3];
    Confidence confidence;
    const char *command; /* that would decide among them, or NULL */
} Suspects;

/* For an error that a log reports. */
Suspects error_suspects(const Process *process, ApiId api, int number);
/* For a driver that did not start, where the host's facts are known. */
Suspects host_suspects(const Process *process, ApiId api, int number);
bool host_has_hardware(const json_t *host, ApiId api);
/* Adds those facts to the finding, and a fix that fits them. */
void host_explain(Finding *finding, const Process *process, ApiId api);
/* The first variable that is set of those that filter this vendor's GPUs, or NULL. */
const char *process_mask_variable(const Process *process, ApiId api);

void clue_masks(Finding *finding, const Process *process);
void clue_backtrace(Finding *finding, const json_t *event);
void clue_gpu(Finding *finding, const Process *process, const GpuRecord *record);
/* The driver, and the runtime when it is known. */
void clue_driver(Finding *finding, const Process *process, ApiId api);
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
