/* The trace file, to which each event is written at once.
 *
 * The file is opened for each event, so the host may close or reuse any descriptor. When it cannot
 * be written, events are dropped without a word. */
#pragma once

#include "guard/record.h"

extern const Recorder trace_recorder;
/* Writes an event and frees it. */
void event_write(Text *event);
/* Writes to a trace that has been started, and nothing else. Safe in a signal handler. */
void trace_append(const Text *line);

/* False once the trace is so large that only failures are still written. */
bool trace_has_room(void);
/* The folder of this run; "" when the trace cannot be written. */
const char *trace_folder(void);
