#include "analyzer/render/timeline.h"

#include <stdlib.h>
#include <string.h>

const char *const span_names[SPAN_KIND_COUNT] = {"probe", "initialisation", "load", "JIT",
                                                 "failure"};

/* Past these, only failures are still taken. */
enum { SPANS_MAX = 100000, TRACKS_MAX = 4096 };
#define TIME_MAX (INT64_MAX / 4)

static int64_t time_field(const json_t *event, const char *key)
{
    const int64_t value = field_number(event, key);
    return value < 0 || value > TIME_MAX ? 0 : value;
}

/* An event comes at the end of what it tells of. Takes over `label`. */
static Span *add_span(Timeline *timeline, SpanKind kind, const json_t *event, char *label)
{
    Track *track = &timeline->tracks[timeline->count - 1];
    if (timeline->spans >= (kind == SPAN_FAILURE ? 2 * SPANS_MAX : SPANS_MAX)) {
        timeline->left_out++;
        free(label);
        return NULL;
    }
    timeline->spans++;
    Span *span = LIST_ADD(track->spans, track->count);
    const int64_t us = time_field(event, "us");
    *span = (Span){kind, time_field(event, "t") - us, us, field_number(event, "tid"), label, false};
    if (span->start < track->start)
        span->start = track->start;
    return span;
}

static json_t *open_spans(Track *track, const json_t *event)
{
    char thread[24];
    STRING_FORMAT(thread, "%lld", (long long)field_number(event, "tid"));
    if (!track->open)
        track->open = must(json_object());
    if (!json_object_get(track->open, thread))
        json_object_set_new(track->open, thread, must(json_array()));
    return json_object_get(track->open, thread);
}

static void end_call(Timeline *timeline, const json_t *event)
{
    Track *track = &timeline->tracks[timeline->count - 1];
    json_t *open = open_spans(track, event);
    const size_t depth = json_array_size(open);
    const int result = field_signed(event, "result");
    if (!depth) {
        if (result)
            add_span(timeline, SPAN_FAILURE, event,
                     string_new("%s: error %d", field_string(event, "call"), result));
        return;
    }
    Span *span = &track->spans[json_integer_value(json_array_get(open, depth - 1))];
    json_array_remove(open, depth - 1);
    span->open = false;
    span->us = time_field(event, "us");
    if (result) {
        char *label = string_new("%s: error %d", span->label, result);
        free(span->label);
        span->label = label;
        span->kind = SPAN_FAILURE;
    }
}

static void take_span(Timeline *timeline, const char *kind, const json_t *event)
{
    const char *call = field_string(event, "call");
    const char *origin = path_name(field_string(event, "origin"));
    if (string_equal(kind, "enter")) {
        Span *span = add_span(timeline, strcasestr(call, "init") ? SPAN_INIT : SPAN_LOAD, event,
                              string_new("%s%s%s", call, *origin ? " " : "", origin));
        Track *track = &timeline->tracks[timeline->count - 1];
        if (span) {
            span->open = true;
            json_array_append_new(open_spans(track, event), json_integer(span - track->spans));
        }
    } else if (string_equal(kind, "leave")) {
        end_call(timeline, event);
    } else if (string_equal(kind, "jit")) {
        add_span(timeline, SPAN_JIT, event,
                 string_new("JIT %s %s", origin, field_string(event, "target")));
    } else if (string_equal(kind, "probe") && field_number(event, "us")) {
        /* It ran before initialisation, but may be told of after. */
        Span *span = add_span(timeline, SPAN_PROBE, event, string_new("gpuguard's probe"));
        const Track *track = &timeline->tracks[timeline->count - 1];
        if (span && track->spans->kind == SPAN_INIT &&
            track->spans->start - span->us >= track->start)
            span->start = track->spans->start - span->us;
    } else if (string_equal(kind, "crash")) {
        add_span(timeline, SPAN_FAILURE, event,
                 string_new("crash: %s", strsignal(field_int(event, "signal"))));
    }
}

static void take_event(void *context, const json_t *event)
{
    Timeline *timeline = context;
    const char *kind = field_string(event, "event");
    timeline->next.event(timeline->next.context, event);
    if (timeline->count == TRACKS_MAX)
        timeline->left_out++;
    else if (string_equal(kind, "process"))
        *LIST_ADD(timeline->tracks, timeline->count) =
            (Track){.label = string_new("%s %d on %s", path_name(field_string(event, "exe")),
                                        field_int(event, "pid"), field_string(event, "host")),
                    .start = time_field(event, "t")};
    else if (timeline->count)
        take_span(timeline, kind, event);
}

static void end_run(void *context)
{
    const Timeline *timeline = context;
    timeline->next.run_end(timeline->next.context);
}

Sink timeline_sink(Timeline *timeline)
{
    return (Sink){timeline, take_event, end_run};
}

void timeline_free(Timeline *timeline)
{
    EACH (track, timeline->tracks, timeline->count) {
        EACH (span, track->spans, track->count)
            free(span->label);
        free(track->spans);
        free(track->label);
        json_decref(track->open);
    }
    free(timeline->tracks);
}
