/* Examines the live machine, and records what a program would meet there as a trace would have it.
 */
#pragma once

#include "analyzer/sources/survey/backends.h"
#include "guard/record.h"

/* The machine's drivers, as far as the loader and the kernel show them. */
typedef struct {
    char *shim, *libcuda;
    HostFacts host;
} LiveMachine;

/* False, with a message, when the shim, which is also the probe, is not installed. */
bool live_open(LiveMachine **live);
void live_close(LiveMachine *live);
/* Lists this vendor's GPUs afresh and rules on them for `program`. `hip` is the program's
 * libamdhip64, or NULL. The caller frees the plan. */
Plan *live_plan(LiveMachine *live, ApiId api, const Program *program, const char *hip,
                bool before_start, Probe *probe);

/* Records one process for each backend; with no backends, one for the machine itself. */
void doctor_examine(LiveMachine *live, const Backends *backends, const Recorder *recorder);

/* Sets the variables that hide what none of the backends can use, says so, and records it. */
void doctor_apply_mask(LiveMachine *live, const Backends *backends, const Recorder *recorder);
