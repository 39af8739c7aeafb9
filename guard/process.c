#include "guard/process.h"

#include "core/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool process_identify(pid_t pid, ProcessId *id)
{
    enum { FIELD_PARENT = 4, FIELD_START = 22 };
    char path[64];
    STRING_FORMAT(path, "/proc/%d/stat", pid);
    Text stat = {0};
    *id = (ProcessId){.pid = pid};
    /* Field 2 is the name in parentheses, which may itself hold anything. */
    const char *at = file_read(path, KIB(2), &stat) ? strrchr(text_string(&stat), ')') : NULL;
    int field = 2;
    while (at && field < FIELD_START && (at = strchr(at + 1, ' '))) {
        if (++field == FIELD_PARENT)
            id->parent = (pid_t)strtol(at, NULL, 10);
        if (field == FIELD_START)
            id->start = strtoull(at, NULL, 10);
    }
    text_free(&stat);
    return field == FIELD_START;
}

void process_executable(pid_t pid, char *path, size_t size)
{
    static const char deleted[] = " (deleted)";
    char link[64];
    STRING_FORMAT(link, "/proc/%d/exe", pid);
    if (file_read_link(link, path, size) && string_ends(path, deleted))
        path[strlen(path) - strlen(deleted)] = '\0';
}

bool process_parent_is_ollama(ProcessId *parent)
{
    char path[PATH_MAX];
    process_executable(getppid(), path, sizeof path);
    return string_equal(path_name(path), "ollama") && process_identify(getppid(), parent);
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t clock_monotonic_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_unix_us(void)
{
    return read_clock(CLOCK_REALTIME);
}
