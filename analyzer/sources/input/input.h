/* Reads what the user names: files, folders of them, "-", or by default the latest run. */
#pragma once

#include "analyzer/engine/events/sink.h"

#include <stdio.h>

/* Reads all that can be read. Returns bad input, with a message, if anything could not be. */
Status input_read(char *const *paths, size_t count, const Sink *sink);
/* One text. `events` counts what was read from it. */
Status input_read_stream(FILE *file, const char *name, const Sink *sink, size_t *events);
