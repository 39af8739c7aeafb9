#include "analyzer/read/ahead.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_LINES = 512, BATCH_BYTES = 128 << 10 };

typedef struct {
    ParsedLine lines[BATCH_LINES];
    size_t count;
    atomic_size_t claimed;
    char text[BATCH_BYTES + LINE_MAX_BYTES + 1];
} Batch;

static void batch_fill(Batch *batch, Lines *lines)
{
    batch->claimed = batch->count = 0;
    for (size_t used = 0; batch->count < BATCH_LINES && used < BATCH_BYTES && lines_next(lines);) {
        const char *text = memcpy(batch->text + used, lines->line, lines->length + 1);
        used += lines->length + 1;
        text += strspn(text, " \t>");
        ParsedLine *line = &batch->lines[batch->count++];
        *line = (ParsedLine){string_starts(text, "\xEF\xBB\xBF") ? text + 3 : text, line->value,
                             lines->number, lines->cut, lines->terminated};
    }
}

/* The threads work from opposite ends, so that each mostly frees what it allocated. */
static void batch_parse(Batch *batch, bool backward)
{
    for (size_t i = 0; batch->claimed++ < BATCH_LINES; i++) {
        const size_t at = backward ? BATCH_LINES - 1 - i : i;
        ParsedLine *line = &batch->lines[at];
        json_decref(line->value);
        const bool whole = at < batch->count && *line->text == '{' && !line->cut;
        line->value = whole ? json_loads(line->text, 0, NULL) : NULL;
    }
}

static void *parse_forward(void *batch)
{
    batch_parse(batch, false);
    return NULL;
}

void ahead_read(Lines *lines, bool (*take)(void *context, const ParsedLine *line), void *context)
{
    Batch *batches[2];
    EACH (batch, batches, COUNT(batches))
        memset(*batch = must(malloc(sizeof **batch)), 0, offsetof(Batch, text));
    bool wanted = true;
    for (size_t turn = 0; wanted && (!turn || batches[turn % 2]->count); turn++) {
        Batch *ready = batches[turn % 2], *next = batches[(turn + 1) % 2];
        batch_fill(next, lines);
        pthread_t thread;
        const bool helped =
            ready->count && next->count && pthread_create(&thread, NULL, parse_forward, next) == 0;
        EACH (line, ready->lines, ready->count)
            wanted = wanted && take(context, line);
        batch_parse(next, true);
        if (helped)
            pthread_join(thread, NULL);
    }
    EACH (batch, batches, COUNT(batches)) {
        EACH (line, (*batch)->lines, BATCH_LINES)
            json_decref(line->value);
        free(*batch);
    }
}
