#include "core/root.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

const Root root_live = {""};

static void path_free(Text *path)
{
    const int error = errno;
    text_free(path);
    errno = error;
}

/* Declares `path`, made from the caller's own `root` and `format`, and freed on return. */
#define LOCATE(path)                                     \
    __attribute__((cleanup(path_free))) Text path = {0}; \
    va_list arguments;                                   \
    va_start(arguments, format);                         \
    text_put(&path, root->folder);                       \
    text_vadd(&path, format, arguments);                 \
    va_end(arguments);                                   \
    if (path.failed)                                     \
    text_free(&path)

bool root_read(const Root *root, size_t limit, Text *into, const char *format, ...)
{
    LOCATE(path);
    return file_read(text_string(&path), limit, into);
}

bool root_line(const Root *root, char *line, size_t size, const char *format, ...)
{
    LOCATE(path);
    return file_read_line(text_string(&path), line, size);
}

unsigned long root_hex(const Root *root, const char *format, ...)
{
    LOCATE(path);
    char line[32];
    file_read_line(text_string(&path), line, sizeof line);
    return strtoul(line, NULL, 16);
}

bool root_list(const Root *root, Folder *folder, const char *format, ...)
{
    LOCATE(path);
    return folder_list(text_string(&path), folder);
}

bool root_stat(const Root *root, struct stat *status, const char *format, ...)
{
    LOCATE(path);
    *status = (struct stat){0};
    return stat(text_string(&path), status) == 0;
}

bool root_allows(const Root *root, int mode, const char *format, ...)
{
    LOCATE(path);
    return access(text_string(&path), mode) == 0;
}

int root_open_error(const Root *root, const char *format, ...)
{
    LOCATE(path);
    const int fd = open(text_string(&path), O_RDWR | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

void root_locate(const Root *root, Text *into, const char *format, ...)
{
    LOCATE(path);
    text_put(into, text_string(&path));
}
