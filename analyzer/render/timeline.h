/* Start-up as spans of time per process: initialisation, loads, JIT and the crash. */
#pragma once

#include "analyzer/engine/events/sink.h"

typedef enum { SPAN_PROBE, SPAN_INIT, SPAN_LOAD, SPAN_JIT, SPAN_FAILURE, SPAN_KIND_COUNT } SpanKind;
extern const char *const span_names[SPAN_KIND_COUNT];

typedef struct {
    SpanKind kind;
    int64_t start, us, thread;
    char *label;
    bool open; /* entered and never left */
} Span;

typedef struct {
    char *label;
    int64_t start;
    Span *spans;
    size_t count;
    json_t *open; /* thread -> the positions of its open spans, the innermost last */
} Track;

/* Starts as {0}, but for `next`, to which every event is passed on. */
typedef struct {
    Sink next;
    Track *tracks;
    size_t count, spans, left_out;
} Timeline;

Sink timeline_sink(Timeline *timeline);

void timeline_free(Timeline *timeline);
