/* The trace file: one JSON object a line, each written at once. docs/trace-format.md lists them.
 *
 * The file is opened for each event, so the host may close or reuse any descriptor. When it cannot
 * be written, events are dropped without a word. */
#pragma once

#include "core/text.h"

/* Starts an event, to be filled with fields and then passed to event_write. */
Text event_begin(const char *name);
/* Leaves out a value that is NULL or "". */
void event_string(Text *event, const char *key, const char *value);
void event_number(Text *event, const char *key, int64_t value);
/* Leaves out a value that is false. */
void event_flag(Text *event, const char *key, bool value);
/* Writes it and frees it. */
void event_write(Text *event);

/* The folder of this run; "" when the trace cannot be written. */
const char *trace_folder(void);
