/* Everything here runs in a signal handler, on a stack as small as Go's 32 KiB: no allocation, no
 * lock of the shim's, and buffers that are static. It calls dl_iterate_phdr, as any unwinder does.
 *
 * The host may well survive the signal: a healthy JVM takes hundreds. So one is recorded only when
 * it comes from GPU code, and it always goes on to the handler that the host had. */
#include "shim/crash_handler.h"

#include "shim/hooks.h"
#include "shim/modules.h"
#include "shim/trace.h"

#include <errno.h>
#include <stdatomic.h>
#include <ucontext.h>

enum { RECORDS_MAX = 4, UNWIND_STACK = 20 << 10, RECORD_STACK = 4 << 10 };

CrashState crash_state;

void crash_add_frames(Text *event, void *const *frames, int count)
{
    const char *separator = "";
    text_add(event, ",\"frames\":[");
    for (int i = 0; i < count; i++) {
        Module module = {0};
        if (module_is_shim(frames[i]))
            continue;
        const bool mapped = module_at(frames[i], &module);
        text_add(event, "%s{\"offset\":%llu", separator,
                 (unsigned long long)(mapped ? (uintptr_t)frames[i] - module.bias : 0));
        if (mapped) {
            text_add(event, ",\"module\":");
            text_add_json(event, module.name);
            text_add(event, ",\"build_id\":\"");
            for (size_t at = 0; at < module.build_id_size; at++)
                text_add(event, "%02x", module.build_id[at]);
            text_add(event, "\"");
        }
        text_add(event, "}");
        separator = ",";
    }
    text_add(event, "]");
}

static void *program_counter(const ucontext_t *context)
{
#if defined(__aarch64__)
    return (void *)context->uc_mcontext.pc;
#else
    return (void *)context->uc_mcontext.gregs[REG_RIP];
#endif
}

static bool is_watched(const void *address)
{
    Module module;
    if (!module_at(address, &module))
        return false;
    for (size_t i = 0; i < WATCHED_MAX && crash_state.watched[i]; i++)
        if (crash_state.watched[i] == module.start)
            return true;
    return false;
}

static size_t stack_left(void)
{
    stack_t stack;
    const bool alternate = sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK;
    return alternate ? (uintptr_t)&stack - (uintptr_t)stack.ss_sp : SIZE_MAX;
}

static void record(int signal, void *counter)
{
    static atomic_flag busy;
    static int records;
    static void *frames[FRAME_MAX];
    static char buffer[32 << 10];
    const char *call = hook_in_progress();
    /* An illegal instruction that nobody handles tells of a build for another CPU, wherever it is.
     */
    bool in_gpu_code = call || is_watched(counter);
    const bool unhandled_illegal =
        signal == SIGILL && crash_state.previous[SIGILL].sa_handler == SIG_DFL;
    if (!(in_gpu_code || unhandled_illegal || signal == SIGABRT) || atomic_flag_test_and_set(&busy))
        return;

    Unwinder *unwind = crash_state.unwind;
    int count = records < RECORDS_MAX && unwind && stack_left() >= UNWIND_STACK
                    ? unwind(frames, FRAME_MAX)
                    : 0;
    int first = 0;
    while (first < count && frames[first] != counter)
        first++;
    if (first >= count) {
        frames[first = 0] = counter;
        count = 1;
    }
    /* abort is libc's, so it is its callers that count. */
    for (int i = first; signal == SIGABRT && i < count && i < first + 6; i++)
        in_gpu_code = in_gpu_code || is_watched(frames[i]);
    if ((in_gpu_code || unhandled_illegal) && records++ < RECORDS_MAX) {
        Text event = {.data = buffer, .capacity = sizeof buffer, .fixed = true};
        event_begin_in(&event, "crash");
        event_number(&event, "signal", signal);
        event_string(&event, "call", call);
        event_flag(&event, "in_gpu_code", in_gpu_code);
        crash_add_frames(&event, frames + first, count - first);
        text_add(&event, "}\n");
        if (!event.failed)
            trace_append(&event);
    }
    atomic_flag_clear(&busy);
}

void crash_handle(int signal, siginfo_t *info, void *context)
{
    const int error = errno;
    if (stack_left() >= RECORD_STACK)
        record(signal, program_counter(context));
    errno = error;

    const struct sigaction *previous = &crash_state.previous[signal];
    const bool is_default = previous->sa_handler == SIG_DFL;
    if (is_default || (unsigned)previous->sa_flags & SA_RESETHAND)
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    /* A fault comes again by itself on return, with its own address in the core. */
    if (is_default && info->si_code <= 0)
        raise(signal);
    else if (!is_default && previous->sa_flags & SA_SIGINFO)
        previous->sa_sigaction(signal, info, context);
    else if (!is_default)
        previous->sa_handler(signal);
}
