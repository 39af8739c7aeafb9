/* Facts about processes, from /proc, and the time. */
#pragma once

#include "core/base.h"

#include <sys/types.h>

typedef struct {
    pid_t pid, parent;
    uint64_t start; /* with the pid, it names one process within a boot */
} ProcessId;

bool process_identify(pid_t pid, ProcessId *id);
/* The path of the executable; "" when it cannot be read. */
void process_executable(pid_t pid, char *path, size_t size);
/* Whether this process's parent is an executable named ollama. */
bool process_parent_is_ollama(ProcessId *parent);

int64_t clock_monotonic_us(void);
int64_t clock_unix_us(void);
