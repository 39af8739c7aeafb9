/* Facts about processes, from /proc, and the time. */
#pragma once

#include "core/programs/profile.h"

#include <sys/types.h>

typedef struct {
    pid_t pid, parent;
    uint64_t start; /* with the pid, it names one process within a boot */
    long threads;
    bool forked; /* it has not called exec, so it is part of another's command */
} ProcessId;

bool process_identify(pid_t pid, ProcessId *id);
/* Adds the path of the executable, if it can be read. */
void process_executable(pid_t pid, Text *path);
/* The profile of this process's parent, or NULL. */
const Profile *process_parent_profile(void);
/* Whether that parent is a known server, which lists GPUs in its children. */
bool process_parent_is_server(ProcessId *parent);

typedef struct {
    Text bytes;
    char **words; /* at least the program's name, and then NULL */
} CommandLine;
/* This process's own, whole. Free it even when this fails. */
bool process_command_line(CommandLine *line);
void command_line_free(CommandLine *line);

/* Safe in a signal handler. */
int64_t clock_monotonic_us(void);
int64_t clock_unix_us(void);
