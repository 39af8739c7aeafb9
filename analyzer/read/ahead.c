/* Each thread hands on the batch that it parsed itself. Passing the values from one core to another
 * can cost more than parsing them. */
#include "analyzer/read/ahead.h"

#include "analyzer/read/recall.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Small enough that a batch's values stay in the core's own cache. */
enum { BATCH_LINES = 256, BATCH_BYTES = 16 << 10 };

typedef struct {
    ParsedLine lines[BATCH_LINES];
    size_t count;
    char text[BATCH_BYTES + LINE_MAX_BYTES + 1];
} Batch;

typedef struct {
    Lines *lines;
    LineTaker *take;
    void *context;
    pthread_mutex_t reading, taking;
    pthread_cond_t turn;
    size_t batches_read, batches_taken;
    _Atomic bool refused;
} Shared;

static void batch_fill(Batch *batch, Lines *lines)
{
    batch->count = 0;
    for (size_t used = 0; batch->count < BATCH_LINES && used < BATCH_BYTES && lines_next(lines);) {
        const char *text = memcpy(batch->text + used, lines->line, lines->length + 1);
        used += lines->length + 1;
        text += strspn(text, " \t>");
        batch->lines[batch->count++] = (ParsedLine){string_past_mark(text), NULL, lines->number,
                                                    lines->cut, lines->terminated};
    }
}

static void take_in_turn(Shared *shared, const Batch *batch, size_t position)
{
    pthread_mutex_lock(&shared->taking);
    while (shared->batches_taken != position)
        pthread_cond_wait(&shared->turn, &shared->taking);
    EACH (line, batch->lines, batch->count)
        if (!shared->refused && !shared->take(shared->context, line))
            shared->refused = true;
    shared->batches_taken++;
    pthread_cond_broadcast(&shared->turn);
    pthread_mutex_unlock(&shared->taking);
}

static void *work(void *argument)
{
    Shared *shared = argument;
    Batch *batch = must(malloc(sizeof *batch));
    Recall recall = {0};
    do {
        pthread_mutex_lock(&shared->reading);
        batch_fill(batch, shared->lines);
        const size_t position = shared->batches_read++;
        pthread_mutex_unlock(&shared->reading);
        EACH (line, batch->lines, batch->count)
            line->value =
                *line->text == '{' && !line->cut ? recall_parse(&recall, line->text) : NULL;
        take_in_turn(shared, batch, position);
        EACH (line, batch->lines, batch->count)
            json_decref(line->value);
    } while (batch->count && !shared->refused);
    recall_free(&recall);
    free(batch);
    return NULL;
}

void ahead_read(Lines *lines, LineTaker *take, void *context)
{
    Shared shared = {.lines = lines,
                     .take = take,
                     .context = context,
                     .reading = PTHREAD_MUTEX_INITIALIZER,
                     .taking = PTHREAD_MUTEX_INITIALIZER,
                     .turn = PTHREAD_COND_INITIALIZER};
    pthread_t thread;
    const bool helped = !lines->at_end && pthread_create(&thread, NULL, work, &shared) == 0;
    work(&shared);
    if (helped)
        pthread_join(thread, NULL);
}
