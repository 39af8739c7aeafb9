#include "analyzer/render/timeline.h"

#include "analyzer/engine/evidence/process.h"

#include <stdlib.h>
#include <string.h>

const char *const span_names[SPAN_KIND_COUNT] = {"probe", "initialisation", "load", "JIT",
                                                 "failure"};

/* Past these, only failures are still taken. */
enum { SPANS_MAX = 100000, TRACKS_MAX = 4096 };
#define TIME_MAX (INT64_MAX / 4)

static int64_t valid_time(int64_t value)
{
    return value < 0 || value > TIME_MAX ? 0 : value;
}

/* An event comes at the end of what it tells of. Takes over `label`. */
static Span *add_span(Timeline *timeline, SpanKind kind, const Event *event, int64_t duration,
                      char *label)
{
    Track *track = &timeline->tracks[timeline->count - 1];
    if (timeline->spans >= (kind == SPAN_FAILURE ? 2 * SPANS_MAX : SPANS_MAX)) {
        timeline->left_out++;
        free(label);
        return NULL;
    }
    timeline->spans++;
    Span *span = LIST_ADD(track->spans, track->count);
    const int64_t us = valid_time(duration);
    *span = (Span){kind, valid_time(event->t) - us, us, event->tid, label, false};
    if (span->start < track->start)
        span->start = track->start;
    return span;
}

static json_t *open_spans(Track *track, const Event *event)
{
    char thread[24];
    STRING_FORMAT(thread, "%lld", (long long)event->tid);
    if (!track->open)
        track->open = must(json_object());
    if (!json_object_get(track->open, thread))
        json_object_set_new(track->open, thread, must(json_array()));
    return json_object_get(track->open, thread);
}

static void begin_call(Timeline *timeline, const Event *event)
{
    const ApiCall *call = api_call(event->enter.call);
    const char *origin = path_name(event->enter.origin);
    Span *span =
        add_span(timeline, call && role_is_start(call->role) ? SPAN_INIT : SPAN_LOAD, event, 0,
                 string_new("%s%s%s", event->enter.call, *origin ? " " : "", origin));
    Track *track = &timeline->tracks[timeline->count - 1];
    if (span) {
        span->open = true;
        json_array_append_new(open_spans(track, event), json_integer(span - track->spans));
    }
}

static void end_call(Timeline *timeline, const Event *event)
{
    Track *track = &timeline->tracks[timeline->count - 1];
    json_t *open = open_spans(track, event);
    const size_t depth = json_array_size(open);
    const int result = clamp_signed(event->leave.result);
    if (!depth) {
        if (result)
            add_span(timeline, SPAN_FAILURE, event, event->leave.us,
                     string_new("%s: error %d", event->leave.call, result));
        return;
    }
    Span *span = &track->spans[json_integer_value(json_array_get(open, depth - 1))];
    json_array_remove(open, depth - 1);
    span->open = false;
    span->us = valid_time(event->leave.us);
    if (result) {
        char *label = string_new("%s: error %d", span->label, result);
        free(span->label);
        span->label = label;
        span->kind = SPAN_FAILURE;
    }
}

/* It ran before initialisation, but may be told of after. */
static void add_probe(Timeline *timeline, const Event *event)
{
    Span *span =
        add_span(timeline, SPAN_PROBE, event, event->probe.us, string_new("gpuguard's probe"));
    const Track *track = &timeline->tracks[timeline->count - 1];
    if (span && track->spans->kind == SPAN_INIT && track->spans->start - span->us >= track->start)
        span->start = track->spans->start - span->us;
}

static void take_span(Timeline *timeline, const Event *event)
{
    if (event->kind == EVENT_enter)
        begin_call(timeline, event);
    else if (event->kind == EVENT_leave)
        end_call(timeline, event);
    else if (event->kind == EVENT_jit)
        add_span(timeline, SPAN_JIT, event, event->jit.us,
                 string_new("JIT %s %s", path_name(event->jit.origin), event->jit.target));
    else if (event->kind == EVENT_probe && event->probe.us)
        add_probe(timeline, event);
    else if (event->kind == EVENT_crash)
        add_span(timeline, SPAN_FAILURE, event, 0,
                 string_new("crash: %s", strsignal(clamp_count(event->crash.signal))));
}

static void take_event(void *context, const Event *event)
{
    Timeline *timeline = context;
    timeline->next.event(timeline->next.context, event);
    if (timeline->count == TRACKS_MAX)
        timeline->left_out++;
    else if (event->kind == EVENT_process)
        *LIST_ADD(timeline->tracks, timeline->count) =
            (Track){.label = string_new("%s %d on %s", path_name(event->process.exe),
                                        clamp_count(event->process.pid), event->process.host),
                    .start = valid_time(event->t)};
    else if (timeline->count)
        take_span(timeline, event);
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
