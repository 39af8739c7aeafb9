#include "guard/failures.h"

#include "core/file.h"
#include "guard/cache.h"
#include "guard/private_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "failed-"

enum { NAME_SIZE = 32, FAILURES_KEPT = 256 };

static void name_of(uint64_t command, char name[static NAME_SIZE])
{
    string_format(name, NAME_SIZE, PREFIX "%016llx", (unsigned long long)command);
}

static bool read_from(CachePlace place, uint64_t command, PastFailure *failure)
{
    char name[NAME_SIZE];
    name_of(command, name);
    Text path = {0};
    const int folder = cache_open(place, false, &path);
    text_free(&path);
    if (folder < 0)
        return false;
    Source file = {0};
    file.fd = private_file_open(folder, name, O_RDONLY, &file.size);
    const bool whole = file.size == sizeof *failure &&
                       source_read(&file, 0, failure, sizeof *failure) &&
                       failure->command == command && failure->count <= GPU_MAX;
    source_close(&file);
    close(folder);
    return whole;
}

void failure_recall(uint64_t command, PastFailure *failure)
{
    for (CachePlace place = 0; place < CACHE_PLACE_COUNT; place++)
        if (read_from(place, command, failure))
            return;
    memset(failure, 0, sizeof *failure);
    failure->command = command;
}

/* A command with a port or a job's number among its arguments never comes again. */
static void drop_oldest(int folder, const char *path)
{
    Folder list;
    const char *oldest = NULL;
    time_t oldest_time = 0;
    size_t count = 0;
    folder_list(path, &list);
    EACH (entry, list.entries, list.count) {
        struct stat status;
        if (!string_starts((*entry)->d_name, PREFIX) ||
            fstatat(folder, (*entry)->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (count++ == 0 || status.st_mtime < oldest_time) {
            oldest = (*entry)->d_name;
            oldest_time = status.st_mtime;
        }
    }
    if (oldest && count >= FAILURES_KEPT)
        unlinkat(folder, oldest, 0);
    folder_free(&list);
}

bool failure_prepare(uint64_t command, Text *path)
{
    char name[NAME_SIZE];
    name_of(command, name);
    for (CachePlace place = 0; place < CACHE_PLACE_COUNT; place++) {
        const int folder = cache_open(place, true, path);
        const bool writable = folder >= 0 && faccessat(folder, ".", W_OK, 0) == 0;
        if (writable && faccessat(folder, name, F_OK, 0) != 0)
            drop_oldest(folder, path->data);
        if (folder >= 0)
            close(folder);
        if (writable) {
            text_add(path, "/%s", name);
            return !path->failed;
        }
        text_free(path);
    }
    return false;
}
