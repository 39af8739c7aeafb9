#include "analyzer/sources/input/trace.h"

#include "analyzer/base/message.h"
#include "analyzer/sources/input/symbols.h"

#include <limits.h>
#include <string.h>

typedef struct {
    const char *name;
    const Sink *sink;
    size_t events;
    Status status;
    bool started;
    char executable[PATH_MAX];
} Reader;

/* A line with the keys that every event has, in any order. */
bool trace_recognise(const char *head)
{
    for (const char *line = head; *line; line += strspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n");
        if (memmem(line, length, "\"event\":", 8) && memmem(line, length, "\"tid\":", 6) &&
            memmem(line, length, "\"t\":", 4))
            return true;
        line += length;
    }
    return false;
}

static void send_unreadable(const Reader *reader, const Lines *line, const char *why)
{
    sink_send(reader->sink,
              json_pack("{ss so sI ss}", "event", "unreadable", "file", json_text(reader->name),
                        "line", (json_int_t)line->number, "why", why));
}

/* `event` is NULL unless the line is a whole JSON object. */
static void take_event(Reader *reader, const Lines *line, json_t *event)
{
    const json_t *time = json_object_get(event, "t");
    const bool rewritten = time && !json_is_integer(time);
    const char *kind = rewritten ? "" : field_string(event, "event");
    const bool is_header = string_equal(kind, "process");
    if (is_header && field_number(event, "format") > TRACE_FORMAT) {
        reader->status = complain(
            "%s: trace format %lld is newer than this gpuguard reads (%d); upgrade gpuguard",
            reader->name, (long long)field_number(event, "format"), TRACE_FORMAT);
        return;
    }
    if (!reader->started && !is_header) {
        sink_send(reader->sink, json_pack("{ss}", "event", "process"));
        if (*kind)
            send_unreadable(reader, line, "the start of the trace is missing");
    }
    reader->started = true;
    if (is_header)
        STRING_SET(reader->executable, field_string(event, "exe"));
    if (*kind) {
        symbols_add(event, reader->executable);
        reader->sink->event(reader->sink->context, event);
        reader->events++;
    } else {
        send_unreadable(reader, line,
                        rewritten           ? "its numbers have been rewritten as text or fractions"
                        : line->cut         ? "the line is longer than 1 MiB"
                        : !line->terminated ? "the trace ends in the middle of an event"
                                            : "the line is not a whole event");
    }
}

static void take_line(Reader *reader, const Lines *line)
{
    const char *text = string_past_mark(line->line + strspn(line->line, " \t>"));
    /* A remark or a fence around a pasted trace is no part of it. */
    if (!text[strspn(text, " \t")] || string_starts(text, "```") ||
        (!reader->started && *text != '{' && !strstr(text, "\":")))
        return;
    json_t *event = *text == '{' && !line->cut ? json_loads(text, 0, NULL) : NULL;
    take_event(reader, line, event);
    json_decref(event);
}

Status trace_read(Lines *lines, const char *name, const Sink *sink, size_t *events)
{
    Reader reader = {.name = name, .sink = sink};
    while (reader.status == STATUS_OK && lines_next(lines))
        take_line(&reader, lines);
    *events += reader.events;
    return reader.status;
}
