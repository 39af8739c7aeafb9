/* This process's trace, to which each event is written at once. */
#pragma once

#include "guard/record.h"

extern const Recorder trace_recorder;
void trace(Event *event);

/* False once the trace is so large that only failures are still written. */
bool trace_has_room(void);
/* The folder of this run; "" when the trace cannot be written. */
const char *trace_folder(void);
/* Says that a driver has started here, which a child that is forked later cannot use. */
void trace_note_start(void);
