/* Examines the live machine, and records what a program would meet there as a trace would have it.
 */
#pragma once

#include "analyzer/sources/survey/backends.h"
#include "guard/record.h"

/* The machine's drivers, as far as the loader and the kernel show them. */
typedef struct {
    char *shim;
    char *drivers[API_COUNT]; /* those that come with the machine, or NULL */
    HostFacts host;
} LiveMachine;

/* False, with a message, when the shim, which is also the probe, is not installed. */
bool live_open(LiveMachine **live);
void live_close(LiveMachine *live);
/* Lists this API's GPUs afresh and rules on them for `program`, whose code the user has said is
 * needed. `own_driver` is the one that comes with the program, or NULL. The caller frees the plan.
 */
Plan *live_plan(const LiveMachine *live, ApiId api, const Program *program, const char *own_driver,
                Probe *probe);

/* Records one process for each backend; with no backends, one for the machine itself. */
void doctor_examine(const LiveMachine *live, const Backends *backends, const Recorder *recorder);

/* Sets the variables that hide what none of the backends can use, says so, and records it. */
void doctor_apply_mask(const LiveMachine *live, const Backends *backends, const Recorder *recorder);
