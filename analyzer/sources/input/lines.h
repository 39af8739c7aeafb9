/* Reads text a line at a time in bounded memory. A line ends at LF, CRLF or a lone CR. */
#pragma once

#include "analyzer/base/support.h"

#include <stdio.h>

enum { LINE_MAX_BYTES = 1 << 20 };

typedef struct {
    FILE *file;
    char *buffer;
    size_t start, end;
    bool at_end;
    bool in_pieces; /* the caller wants the rest of a long line too, in pieces that overlap */

    /* The current line. */
    const char *line;
    size_t length;
    int64_t number;
    bool cut;        /* it was longer than LINE_MAX_BYTES, and this is its start */
    bool terminated; /* false for a last line without an end */
    bool skipping, after_return;
} Lines;

/* Also fills the buffer, so that the caller can look at the start of the input. */
Lines lines_open(FILE *file);
bool lines_next(Lines *lines);
/* Hands over what is left as raw bytes; a json_load_callback_t. */
size_t lines_read_raw(void *to, size_t size, void *lines);
void lines_close(Lines *lines);
