#include "shim/notice.h"

#include "core/hash.h"
#include "shim/host.h"
#include "shim/trace.h"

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

void notice_print(LogLevel level, const Text *message)
{
    if (settings_log() < level)
        return;
    Text line = {0};
    text_add(&line, "gpuguard: ");
    text_add_printable(&line, text_string(message));
    text_add(&line, "\n");
    if (!line.failed)
        write_quietly(STDERR_FILENO, &line);
    text_free(&line);
}

void notice_problem(Text *message)
{
    if (host_first_time(hash_string(HASH_START, text_string(message)))) {
        if (trace_folder()[0]) {
            text_add(message, ". Details: gpuguard diagnose ");
            text_add_shell_word(message, trace_folder());
        } else {
            text_add(message, ". For details, set GPUGUARD_DIR to a writable folder and then run "
                              "gpuguard diagnose");
        }
        notice_print(LOG_NOTICE, message);
    }
    text_free(message);
}

void notice_info(Text *message)
{
    notice_print(LOG_INFO, message);
    text_free(message);
}
