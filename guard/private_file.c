#include "guard/private_file.h"

#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int keep_if_private(int fd, mode_t type, uint64_t *size)
{
    struct stat status;
    if (fd < 0)
        return -1;
    if (fstat(fd, &status) != 0 || (status.st_mode & S_IFMT) != type ||
        status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH))) {
        close(fd);
        return -1;
    }
    *size = (uint64_t)status.st_size;
    return fd;
}

int private_folder_open(const char *path, bool create)
{
    uint64_t size = 0;
    if (create && !folder_create(path))
        return -1;
    return keep_if_private(open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), S_IFDIR,
                           &size);
}

int private_file_open(int folder, const char *name, int flags, uint64_t *size)
{
    const int fd =
        openat(folder, name, flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0600);
    return keep_if_private(fd, S_IFREG, size);
}

bool private_file_write(int fd, uint64_t length, const void *bytes, size_t size)
{
    /* The margin is for other threads, which may append between the check and the write. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || length + size + KIB(256) > limit.rlim_cur)
        return false;
    return TEMP_FAILURE_RETRY(write(fd, bytes, size)) == (ssize_t)size;
}
