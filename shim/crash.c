#include "shim/crash.h"

#include "shim/crash_handler.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdatomic.h>

#pragma weak backtrace

/* Each one costs the host the two descriptors of a pipe that libunwind never closes. */
enum { BACKTRACES_MAX = 1 };

static void *unwinder_library;

/* Linked, or opened globally, libunwind would take over the host's C++ exceptions. */
static void load_unwinder(void)
{
    unwinder_library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    Unwinder *unwind = unwinder_library ? dlsym(unwinder_library, "unw_backtrace") : NULL;
    (void)dlerror();
    void *frame = NULL;
    if (!unwind)
        backtrace(&frame, 1); /* its first call loads libgcc, which a signal handler must not */
    crash_state.unwind = unwind ? unwind : backtrace;
}

/* The host's handler keeps the mask, the flags and the stack that it asked for. */
static void install(int signal)
{
    struct sigaction *previous = &crash_state.previous[signal];
    if (sigaction(signal, NULL, previous) != 0 || previous->sa_handler == SIG_IGN)
        return;
    struct sigaction ours = *previous;
    ours.sa_sigaction = crash_handle;
    ours.sa_flags = (int)((unsigned)ours.sa_flags & ~SA_RESETHAND) | SA_SIGINFO |
                    (previous->sa_handler == SIG_DFL ? SA_ONSTACK : 0);
    sigaction(signal, &ours, NULL);
}

void crash_arm(void)
{
    static const int fatal[] = {SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
    static atomic_flag armed;
    if (atomic_flag_test_and_set(&armed))
        return;
    load_unwinder();
    EACH (signal, fatal, COUNT(fatal))
        install(*signal);
}

void crash_watch_module(uintptr_t start)
{
    for (size_t i = 0; i < WATCHED_MAX; i++) {
        uintptr_t held = 0;
        if (atomic_compare_exchange_strong(&crash_state.watched[i], &held, start) || held == start)
            return;
    }
}

void crash_add_backtrace(Text *event)
{
    static atomic_int taken;
    void *frames[FRAME_MAX];
    Unwinder *unwind = taken++ < BACKTRACES_MAX ? atomic_exchange(&crash_state.unwind, NULL) : NULL;
    if (!unwind)
        return;
    crash_add_frames(event, frames, unwind(frames, FRAME_MAX));
    /* Once used, libunwind keeps the numbers of a pipe and writes to it later, by when the host may
     * have reused them. Loaded afresh, it has forgotten them. */
    if (unwinder_library)
        dlclose(unwinder_library);
    load_unwinder();
}
