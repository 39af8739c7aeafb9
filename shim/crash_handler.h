/* The part of crash capture that runs in a signal handler. */
#pragma once

#include "core/text.h"

#include <signal.h>

/* As glibc's backtrace, and libunwind's unw_backtrace. */
typedef int Unwinder(void **frames, int size);

enum { FRAME_MAX = 48, WATCHED_MAX = 256 };

/* Set up by crash.c before the handler can run. */
typedef struct {
    Unwinder *_Atomic unwind;
    _Atomic uintptr_t watched[WATCHED_MAX];
    struct sigaction previous[SIGSEGV + 1];
} CrashState;
extern CrashState crash_state;

void crash_handle(int signal, siginfo_t *info, void *context);
/* Adds frames as module, build id and offset. */
void crash_add_frames(Text *event, void *const *frames, int count);
