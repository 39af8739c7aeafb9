#include "shim/trace/parent_log.h"

#include "core/file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* The same on every architecture, and missing from older headers. */
enum { SYSCALL_PIDFD_OPEN = 434, SYSCALL_PIDFD_GETFD = 438 };

/* A seccomp filter may kill for a call that it does not know. */
static bool is_filtered(void)
{
    Text status = {0};
    file_read("/proc/self/status", KIB(16), &status);
    const bool filtered = !strstr(text_string(&status), "\nSeccomp:\t0");
    text_free(&status);
    return filtered;
}

/* The very same open file, which alone keeps its place in a log that is not appended to. */
static int borrow(pid_t parent)
{
    const int process = is_filtered() ? -1 : (int)syscall(SYSCALL_PIDFD_OPEN, parent, 0);
    const int fd = process < 0 ? -1 : (int)syscall(SYSCALL_PIDFD_GETFD, process, STDERR_FILENO, 0);
    if (process >= 0)
        close(process);
    return fd;
}

/* The parent would write over what is added to a file, unless it appends too. */
static int reopen(pid_t parent)
{
    char path[64];
    Text info = {0};
    STRING_FORMAT(path, "/proc/%d/fdinfo/2", parent);
    file_read(path, KIB(1), &info);
    const char *flags = strstr(text_string(&info), "flags:");
    const bool appends = flags && strtoul(flags + strlen("flags:"), NULL, 8) & O_APPEND;
    text_free(&info);

    STRING_FORMAT(path, "/proc/%d/fd/2", parent);
    const int fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 || appends || lseek(fd, 0, SEEK_END) <= 0)
        return fd;
    close(fd);
    return -1;
}

int system_log_open(void)
{
    const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "/dev/log"};
    const int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || connect(fd, (const struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    close(fd);
    return -1;
}

int parent_log_open(pid_t parent)
{
    int fd = borrow(parent);
    if (fd < 0)
        fd = reopen(parent);
    /* Under systemd the stream is a socket, which /proc cannot reopen. The journal files a message
     * by its sender's service, whichever way it comes. */
    return fd < 0 && getenv("JOURNAL_STREAM") ? system_log_open() : fd;
}
