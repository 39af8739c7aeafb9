#include "shim/signal/append.h"

#include "core/encode.h"
#include "guard/private_file.h"
#include "guard/process.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

TraceFile trace_file;

bool trace_append(Event *event, Text *line, int flags)
{
    event->t = clock_unix_us();
    event->tid = syscall(SYS_gettid);
    event_line(event, line);
    uint64_t size = 0;
    const int fd =
        line->failed || !trace_file.path[0]
            ? -1
            : private_file_open(AT_FDCWD, trace_file.path, O_WRONLY | O_APPEND | flags, &size);
    if (fd < 0)
        return false;
    const bool written =
        size + line->length <= TRACE_MAX && private_file_write(fd, size, line->data, line->length);
    close(fd);
    return written;
}
