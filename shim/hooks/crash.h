/* Sets up what shim/signal/ does: records of fatal signals, and the memory of a failed command. */
#pragma once

#include "core/events.h"
#include "guard/plan.h"

/* Installs the signal handlers, once, in front of the host's own. */
void crash_arm(void);
/* Starts to watch how this command ends, where the plan has a use for that. Returns whether a
 * failure would be remembered. */
bool crash_watch_command(const Plan *plan);
/* rocBLAS resets SIGABRT before it aborts. This sees to it that such an abort is still noticed. */
void crash_watch_aborts(const char *library);

/* This thread's backtrace, the first few times. The caller frees the items. */
Frames crash_backtrace(void);
