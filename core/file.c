#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Text *into)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return false;
    ssize_t got = 0;
    for (size_t want = 0; (want = smaller(limit, KIB(4))) && text_reserve(into, want);) {
        got = TEMP_FAILURE_RETRY(read(fd, into->data + into->length, want));
        into->length += got > 0 ? (size_t)got : 0;
        into->data[into->length] = '\0';
        if (got <= 0)
            break;
        limit -= (size_t)got;
    }
    close(fd);
    return got >= 0 && !into->failed;
}

bool file_read_line(const char *path, char *line, size_t size)
{
    Text text = {0};
    const bool ok = file_read(path, size, &text);
    string_copy(line, size, text_string(&text));
    line[strcspn(line, "\n")] = '\0';
    text_free(&text);
    return ok;
}

bool file_read_link(const char *path, Text *into)
{
    const ssize_t length =
        text_reserve(into, PATH_MAX) ? readlink(path, into->data + into->length, PATH_MAX) : 0;
    if (length > 0)
        into->length += (size_t)length;
    if (into->data)
        into->data[into->length] = '\0';
    return length > 0;
}

bool path_drop_deleted(Text *path)
{
    static const char mark[] = " (deleted)";
    if (!string_ends(text_string(path), mark))
        return false;
    path->data[path->length -= strlen(mark)] = '\0';
    return true;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool folder_create(const char *path)
{
    if (mkdir(path, 0700) == 0 || errno == EEXIST)
        return true;
    char *parent = errno == ENOENT ? strdup(path) : NULL;
    for (char *slash = parent; slash && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent, 0700);
        *slash = '/';
    }
    free(parent);
    return mkdir(path, 0700) == 0 || errno == EEXIST;
}

static int is_child(const struct dirent *entry)
{
    return !string_equal(entry->d_name, ".") && !string_equal(entry->d_name, "..");
}

bool folder_list(const char *path, Folder *folder)
{
    *folder = (Folder){0};
    const int count = scandir(path, &folder->entries, is_child, versionsort);
    folder->count = count > 0 ? (size_t)count : 0;
    return count >= 0;
}

void folder_free(Folder *folder)
{
    for (size_t i = 0; i < folder->count; i++)
        free(folder->entries[i]);
    free(folder->entries);
    *folder = (Folder){0};
}
