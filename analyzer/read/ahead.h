/* Parses the JSON lines of a long trace on two threads: one parses ahead while the other hands its
 * lines on. Parsing is two thirds of the work of a diagnosis. */
#pragma once

#include "analyzer/read/lines.h"

#include <jansson.h>

typedef struct {
    const char *text; /* without the indentation or quote marks that pasting adds */
    json_t *value;    /* NULL unless the line is a whole JSON object */
    int64_t number;
    bool cut, terminated;
} ParsedLine;

typedef bool LineTaker(void *context, const ParsedLine *line);

/* Calls `take` on each line, in order and one at a time but on either thread, until it returns
 * false. */
void ahead_read(Lines *lines, LineTaker *take, void *context);
