/* The handler of fatal signals. Everything in this folder is safe to run there, on a stack as small
 * as Go's 32 KiB: it allocates nothing, takes no lock of the shim's, and has static buffers. */
#pragma once

#include <signal.h>

/* The host's own actions, set by shim/hooks/crash.c before the handler can run. */
extern struct sigaction crash_previous[SIGSEGV + 1];

void crash_handle(int signal, siginfo_t *info, void *context);
/* Stands in for `abort` in a library that takes the handler away before it aborts. */
_Noreturn void crash_abort(void);
