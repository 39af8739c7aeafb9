#include "guard/process.h"

#include "core/file.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

bool process_identify(pid_t pid, ProcessId *id)
{
    enum { FIELD_PARENT = 4, FIELD_FLAGS = 9, FIELD_THREADS = 20, FIELD_START = 22 };
    enum { FLAG_FORKED_WITHOUT_EXEC = 0x40 };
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
        if (field == FIELD_FLAGS)
            id->forked = strtoull(at, NULL, 10) & FLAG_FORKED_WITHOUT_EXEC;
        if (field == FIELD_THREADS)
            id->threads = strtol(at, NULL, 10);
        if (field == FIELD_START)
            id->start = strtoull(at, NULL, 10);
    }
    text_free(&stat);
    return field == FIELD_START;
}

void process_executable(pid_t pid, Text *path)
{
    char link[64];
    STRING_FORMAT(link, "/proc/%d/exe", pid);
    if (file_read_link(link, path))
        path_drop_deleted(path);
}

const Profile *process_parent_profile(void)
{
    Text path = {0};
    process_executable(getppid(), &path);
    const Profile *profile = profile_of(text_string(&path));
    text_free(&path);
    return profile;
}

bool process_parent_is_server(ProcessId *parent)
{
    const Profile *profile = process_parent_profile();
    return profile && profile->child_stance && process_identify(getppid(), parent);
}

bool process_command_line(CommandLine *line)
{
    *line = (CommandLine){0};
    Text *bytes = &line->bytes;
    if (!file_read("/proc/self/cmdline", SIZE_MAX, bytes) || !bytes->length)
        return false;
    size_t count = 0;
    for (size_t at = 0; at < bytes->length; at += strlen(bytes->data + at) + 1)
        count++;
    line->words = calloc(count + 1, sizeof *line->words);
    for (size_t i = 0, at = 0; line->words && i < count; at += strlen(line->words[i++]) + 1)
        line->words[i] = bytes->data + at;
    return line->words != NULL;
}

void command_line_free(CommandLine *line)
{
    text_free(&line->bytes);
    free(line->words);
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
