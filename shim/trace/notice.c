#include "shim/trace/notice.h"

#include "core/hash.h"
#include "guard/cache.h"
#include "guard/process.h"
#include "shim/host/birth.h"
#include "shim/host/host.h"
#include "shim/trace/parent_log.h"
#include "shim/trace/trace.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

/* A closed pipe, or a file at its size limit, must not end the host. */
static bool write_quietly(int fd, const Text *line)
{
    sigset_t held;
    sigset_t before;
    sigset_t pending;
    sigemptyset(&held);
    sigaddset(&held, SIGPIPE);
    sigaddset(&held, SIGXFSZ);
    sigaddset(&held, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    sigpending(&pending);
    const bool written = TEMP_FAILURE_RETRY(write(fd, line->data, line->length)) > 0;
    const int raised = written ? 0 : errno == EPIPE ? SIGPIPE : errno == EFBIG ? SIGXFSZ : 0;
    if (raised && !sigismember(&pending, raised)) {
        sigemptyset(&held);
        sigaddset(&held, raised);
        sigtimedwait(&held, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return written;
}

static void print_to(int fd, const Text *message)
{
    Text line = {0};
    text_add(&line, "gpuguard: ");
    text_add_printable(&line, text_string(message));
    text_add(&line, "\n");
    if (!line.failed)
        write_quietly(fd, &line);
    text_free(&line);
}

/* Returns false when this is no child of such a server, or its log cannot be reached. */
static bool tell_server_once(uint64_t subject, const Text *message)
{
    ProcessId parent;
    const int fd = process_parent_is_server(&parent) ? parent_log_open(parent.pid) : -1;
    if (fd < 0)
        return false;
    char told = 1;
    const uint64_t key = hash_number(
        hash_number(hash_number(cache_key_start("told"), (uint64_t)parent.pid), parent.start),
        subject);
    if (!cache_get(key, &told, 1) && (cache_put_first(key, &told, 1) || !cache_get(key, &told, 1)))
        print_to(fd, message);
    close(fd);
    return true;
}

static void print(LogLevel level, uint64_t subject, const Text *message)
{
    if (settings_log() < level || tell_server_once(subject, message))
        return;
    if (host_has_error_stream()) {
        print_to(STDERR_FILENO, message);
        return;
    }
    const int log = system_log_open();
    if (log >= 0) {
        print_to(log, message);
        close(log);
    }
}

void notice_print(LogLevel level, const Text *message)
{
    print(level, hash_string(HASH_START, text_string(message)), message);
}

void notice_problem_about(uint64_t subject, Text *message)
{
    if (host_first_time(subject)) {
        if (trace_folder()[0]) {
            text_add(message, ". Details: gpuguard diagnose ");
            text_add_shell_word(message, trace_folder());
        } else {
            text_add(message, ". For details, set GPUGUARD_DIR to a writable folder and then run "
                              "gpuguard diagnose");
        }
        print(LOG_NOTICE, subject, message);
    }
    text_free(message);
}

void notice_problem(Text *message)
{
    notice_problem_about(hash_string(HASH_START, text_string(message)), message);
}

void notice_info(Text *message)
{
    notice_print(LOG_INFO, message);
    text_free(message);
}
