#include "shim/host/birth.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    dev_t device;
    ino_t inode;
    bool open;
} Stream;

static Stream at_start;
static char **first_variables;
static bool started;

static Stream identify(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? (Stream){status.st_dev, status.st_ino, true} : (Stream){0};
}

static bool same_stream(Stream a, Stream b)
{
    return a.open && b.open && a.device == b.device && a.inode == b.inode;
}

/* The one thing that the shim does in every process. Another library's constructor may reach the
 * GPU before it. */
__attribute__((constructor)) static void note_birth(int count, char **arguments, char **variables)
{
    (void)count;
    (void)arguments;
    first_variables = variables;
    at_start = identify(STDERR_FILENO);
    started = true;
    if (!at_start.open)
        errno = 0;
}

bool host_has_error_stream(void)
{
    const Stream now = identify(STDERR_FILENO);
    return !started || same_stream(now, at_start) || same_stream(now, identify(STDOUT_FILENO)) ||
           isatty(STDERR_FILENO);
}

char **host_first_variables(void)
{
    return first_variables;
}
