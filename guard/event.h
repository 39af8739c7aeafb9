/* Builds one event of a trace, as a line of JSON. docs/trace-format.md lists them. */
#pragma once

#include "core/text.h"

/* Where finished events go: the trace file in the shim, and a diagnosis in `gpuguard doctor`. */
typedef struct Recorder {
    void (*write)(const struct Recorder *recorder, const Text *line);
    void *context;
} Recorder;

/* Starts an event, to be filled with fields and then passed to event_end. */
Text event_begin(const char *name);
/* The same in a Text of the caller's. With a fixed one, these functions do not allocate. */
void event_begin_in(Text *event, const char *name);
/* Leaves out a value that is NULL or "". */
void event_string(Text *event, const char *key, const char *value);
void event_number(Text *event, const char *key, int64_t value);
/* Leaves out a value that is false. */
void event_flag(Text *event, const char *key, bool value);
/* Records it and frees it. */
void event_end(Text *event, const Recorder *recorder);
