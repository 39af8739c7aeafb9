#include "analyzer/sources/input/lines.h"

#include <stdlib.h>
#include <string.h>

enum { OVERLAP = 4096 };

static void fill(Lines *lines)
{
    memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
    lines->end -= lines->start;
    lines->start = 0;
    const size_t room = LINE_MAX_BYTES - lines->end;
    const size_t got = fread(lines->buffer + lines->end, 1, room, lines->file);
    lines->at_end = got < room;
    lines->end += got;
    lines->buffer[lines->end] = '\0';
}

Lines lines_open(FILE *file)
{
    Lines lines = {.file = file, .buffer = must(malloc(LINE_MAX_BYTES + 1))};
    fill(&lines);
    lines.start = (size_t)(string_past_mark(lines.buffer) - lines.buffer);
    return lines;
}

/* The offset of the next line end, or of the end of what is buffered. */
static size_t find_end(const Lines *lines)
{
    size_t at = lines->start;
    while ((at += strcspn(lines->buffer + at, "\r\n")) < lines->end && !lines->buffer[at])
        lines->buffer[at] = '?';
    return at;
}

bool lines_next(Lines *lines)
{
    for (;;) {
        size_t end = find_end(lines);
        if (end == lines->end && !lines->at_end) {
            fill(lines);
            end = find_end(lines);
        }
        if (lines->start == lines->end)
            return false;
        lines->line = lines->buffer + lines->start;
        lines->length = end - lines->start;
        lines->terminated = end < lines->end;
        lines->cut = !lines->terminated && !lines->at_end;
        const bool skip = lines->skipping ||
                          (lines->after_return && !lines->length && lines->buffer[end] == '\n');
        lines->after_return = lines->buffer[end] == '\r';
        lines->skipping = lines->cut && !lines->in_pieces;
        lines->buffer[end] = '\0';
        lines->start = lines->cut && lines->in_pieces ? end - OVERLAP : end + lines->terminated;
        if (!skip) {
            lines->number++;
            return true;
        }
    }
}

size_t lines_read_raw(void *to, size_t size, void *lines)
{
    Lines *from = lines;
    if (from->start == from->end && !from->at_end)
        fill(from);
    size = smaller(size, from->end - from->start);
    memcpy(to, from->buffer + from->start, size);
    from->start += size;
    return size;
}

void lines_close(Lines *lines)
{
    free(lines->buffer);
    lines->buffer = NULL;
}
