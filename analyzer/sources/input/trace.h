/* Reads the lines of a trace. What cannot be read becomes an unreadable event. */
#pragma once

#include "analyzer/engine/events/sink.h"
#include "analyzer/sources/input/lines.h"

/* Whether the text holds a trace, whole or in part. */
bool trace_recognise(const char *head);
/* Whether it holds one with each field on a line of its own. */
bool trace_is_reformatted(const char *head);
/* Bad input, with a message, when it is of a newer format. `events` counts those that were read. */
Status trace_read(Lines *lines, const char *name, const Sink *sink, size_t *events);
