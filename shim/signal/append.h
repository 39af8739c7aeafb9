/* The end of the trace file. It is opened for each event, so the host may close or reuse any
 * descriptor. When it cannot be written, events are dropped without a word. */
#pragma once

#include "core/events.h"

#include <limits.h>
#include <sys/types.h>

#define TRACE_MAX MIB(4)

/* shim/trace/trace.c sets it up. */
typedef struct {
    _Atomic pid_t pid; /* whose file this is; a forked child starts its own */
    char path[PATH_MAX];
} TraceFile;
extern TraceFile trace_file;

/* Stamps the event with the time and the thread, makes it a line in `line`, and writes that.
 * `flags` is 0 or O_CREAT. */
bool trace_append(Event *event, Text *line, int flags);
