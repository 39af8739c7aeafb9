#include "analyzer/sources/input/trace.h"

#include "analyzer/base/message.h"
#include "analyzer/engine/events/stream.h"
#include "analyzer/sources/input/symbols.h"
#include "core/encode.h"

#include <limits.h>
#include <string.h>

typedef struct {
    const char *name;
    Stream stream;
    size_t events;
    Status status;
    bool started;
    char executable[PATH_MAX];
} Reader;

static bool has_key(const char *line, size_t length, const char *key)
{
    char quoted[16];
    STRING_FORMAT(quoted, "\"%s\":", key);
    return memmem(line, length, quoted, strlen(quoted)) != NULL;
}

/* A line with the keys that every event has, in any order. */
bool trace_recognise(const char *head)
{
    for (const char *line = head; *line; line += strspn(line, "\r\n")) {
        const size_t length = strcspn(line, "\r\n");
        if (has_key(line, length, KEY_EVENT) && has_key(line, length, KEY_THREAD) &&
            has_key(line, length, KEY_TIME))
            return true;
        line += length;
    }
    return false;
}

bool trace_is_reformatted(const char *head)
{
    char line[32];
    STRING_FORMAT(line, "\"" KEY_EVENT "\": \"%s\",", event_names[EVENT_process]);
    for (const char *at = head; (at = strstr(at, line));)
        if (strspn(at += strlen(line), "\r\n"))
            return true;
    return false;
}

static void send_unreadable(const Reader *reader, const Lines *line, const char *why)
{
    sink_send(reader->stream.sink, reader->stream.from,
              EVENT(unreadable, .file = reader->name, .line = line->number, .why = why));
}

static const char *why_unreadable(const Lines *line, DecodeResult result)
{
    if (result == DECODE_REWRITTEN)
        return "its numbers have been rewritten as text or fractions";
    if (line->cut)
        return "the line is longer than 1 MiB";
    return line->terminated ? "the line is not a whole event"
                            : "the trace ends in the middle of an event";
}

static void take_event(Reader *reader, const Lines *line, DecodeResult result, Decoded *decoded)
{
    const bool is_event = result == DECODE_DONE || result == DECODE_UNKNOWN;
    const Event *event = decoded->event;
    const ProcessEvent *header = event && event->kind == EVENT_process ? &event->process : NULL;
    if (header && header->format > TRACE_FORMAT) {
        reader->status = complain(
            "%s: trace format %lld is newer than this gpuguard reads (%d); upgrade gpuguard",
            reader->name, (long long)header->format, TRACE_FORMAT);
        return;
    }
    if (!reader->started && !header) {
        reader->stream.from = event ? event->from : FROM_SHIM;
        sink_send(reader->stream.sink, reader->stream.from, EVENT(process, .format = 0));
        if (is_event)
            send_unreadable(reader, line, "the start of the trace is missing");
    }
    reader->started = true;
    reader->events += is_event;
    if (header)
        STRING_SET(reader->executable, header->exe);
    if (event) {
        symbols_add(decoded, reader->executable);
        stream_send(&reader->stream, decoded);
    } else if (!is_event) {
        send_unreadable(reader, line, why_unreadable(line, result));
    }
}

static void take_line(Reader *reader, const Lines *line)
{
    const char *text = string_past_mark(line->line + strspn(line->line, " \t>"));
    /* A remark or a fence around a pasted trace is no part of it. */
    if (!text[strspn(text, " \t")] || string_starts(text, "```") ||
        (!reader->started && *text != '{' && !strstr(text, "\":")))
        return;
    json_t *object = *text == '{' && !line->cut ? json_loads(text, 0, NULL) : NULL;
    Decoded decoded;
    const DecodeResult result = event_decode(object, &decoded);
    take_event(reader, line, result, &decoded);
    decoded_free(&decoded);
    json_decref(object);
}

Status trace_read(Lines *lines, const char *name, const Sink *sink, size_t *events)
{
    Reader reader = {.name = name, .stream = {.sink = sink}};
    while (reader.status == STATUS_OK && lines_next(lines))
        take_line(&reader, lines);
    *events += reader.events;
    return reader.status;
}
