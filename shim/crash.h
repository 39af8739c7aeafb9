/* Backtraces for failed loads, and for fatal signals inside a GPU call or a GPU library. */
#pragma once

#include "core/text.h"

/* Installs the signal handlers, once, in front of the host's own. Waits for the dynamic loader. */
void crash_arm(void);
/* Counts the module that starts here as a GPU library. */
void crash_watch_module(uintptr_t start);
/* Adds this thread's backtrace to an event, the first time. Waits for the dynamic loader. */
void crash_add_backtrace(Text *event);
