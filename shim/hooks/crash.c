#include "shim/hooks/crash.h"

#include "guard/failures.h"
#include "guard/process.h"
#include "shim/host/host.h"
#include "shim/host/imports.h"
#include "shim/signal/handler.h"
#include "shim/signal/outcome.h"
#include "shim/signal/stack.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* musl lacks it. */
#pragma weak on_exit

enum { BACKTRACES_MAX = 8 };

/* The host's handler keeps the mask, the flags and the stack that it asked for. */
static void install(int signal)
{
    struct sigaction *previous = &crash_previous[signal];
    if (sigaction(signal, NULL, previous) != 0 || previous->sa_handler == SIG_IGN)
        return;
    struct sigaction ours = *previous;
    ours.sa_sigaction = crash_handle;
    ours.sa_flags = (int)((unsigned)ours.sa_flags & ~SA_RESETHAND) | SA_SIGINFO |
                    (previous->sa_handler == SIG_DFL ? SA_ONSTACK : 0);
    sigaction(signal, &ours, NULL);
}

/* The handler may have too little stack for the loader to bind a call, so each one that it makes
 * before it knows is made here first. */
static void bind_handler_calls(void)
{
    stack_t stack;
    sigaltstack(NULL, &stack);
    (void)getpid();
    syscall(SYS_gettid);
}

void crash_arm(void)
{
    static const int fatal[] = {SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGSEGV};
    static atomic_flag armed;
    if (atomic_flag_test_and_set(&armed))
        return;
    /* Every C++ program has it already. */
    Module unwinder;
    if (!module_named(UNWINDER_LIBRARY, &unwinder) && host_on_main_thread() &&
        !dlopen(UNWINDER_LIBRARY ".so.1", RTLD_NOW | RTLD_LOCAL))
        (void)dlerror();
    bind_handler_calls();
    EACH (signal, fatal, COUNT(fatal))
        install(*signal);
}

static void note_exit(int status, void *unused)
{
    (void)unused;
    outcome_exited(status);
}

static void read_rulings(const Plan *plan, Watch *watch)
{
    for (size_t i = 0; i < plan->listing.machine.count; i++) {
        const Ruling *ruling = &plan->rulings[i];
        watch->was_healed |= ruling->action == ACTION_HIDE && ruling->need == NEED_FAILED;
        if (ruling_awaits_need(ruling))
            watch->failure.gpus[watch->failure.count++] = gpu_hash(&plan->listing.machine.gpus[i]);
    }
}

bool crash_watch_command(const Plan *plan)
{
    static atomic_flag registered;
    Watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return false;
    read_rulings(plan, watch);
    watch->pid = getpid();
    watch->failure.command = plan->demand.failure.command;
    ProcessId self;
    Text path = {0};
    if (!(watch->was_healed || watch->failure.count) || !watch->failure.command ||
        !process_identify(watch->pid, &self) || self.forked ||
        !failure_prepare(watch->failure.command, &path)) {
        text_free(&path);
        free(watch);
        return false;
    }
    const bool remembers = !watch->was_healed;
    watch->path = path.data;
    outcome_watch(plan->api, watch);
    if (!atomic_flag_test_and_set(&registered))
        on_exit(note_exit, NULL);
    return remembers;
}

void crash_watch_aborts(const char *library)
{
    Module module;
    if (module_named(library, &module))
        import_redirect(&module, "abort", crash_abort);
}

Frames crash_backtrace(void)
{
    static atomic_int taken;
    const void *addresses[FRAME_MAX];
    Frame *frames = taken++ < BACKTRACES_MAX ? calloc(FRAME_MAX, sizeof *frames) : NULL;
    return frames ? stack_frames(addresses, stack_unwind(addresses), frames) : (Frames){0};
}
