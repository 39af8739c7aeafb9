#include "analyzer/read/trace.h"

#include "analyzer/symbols.h"

#include <limits.h>
#include <string.h>

/* The event in a line, after any indentation or quote marks that pasting has added. */
static const char *event_start(const char *line)
{
    line += strspn(line, " \t>");
    return string_starts(line, "\xEF\xBB\xBF") ? line + 3 : line;
}

bool trace_recognise(const char *head)
{
    for (const char *at = head; (at = strstr(at, "{\"event\":")); at++) {
        const char *end = at + strcspn(at, "\r\n");
        if (memmem(at, (size_t)(end - at), "\"tid\":", 6))
            return true;
    }
    return false;
}

static void send_unreadable(const Sink *sink, const Lines *lines, const char *name, const char *why)
{
    sink_send(sink, json_pack("{ss so sI ss}", "event", "unreadable", "file", json_text(name),
                              "line", (json_int_t)lines->number, "why", why));
}

Status trace_read(Lines *lines, const char *name, const Sink *sink, size_t *events)
{
    bool started = false;
    char executable[PATH_MAX] = "";
    while (lines_next(lines)) {
        const char *line = event_start(lines->line);
        /* A remark or a fence around a pasted trace is no part of it. */
        if (!line[strspn(line, " \t")] || string_starts(line, "```") ||
            (!started && *line != '{' && !strstr(line, "\":")))
            continue;
        json_t *event = *line == '{' && !lines->cut ? json_loads(line, 0, NULL) : NULL;
        const char *kind = field_string(event, "event");
        const bool is_header = string_equal(kind, "process");
        if (is_header && field_number(event, "format") > TRACE_FORMAT) {
            const long long format = field_number(event, "format");
            json_decref(event);
            return complain(
                "%s: trace format %lld is newer than this gpuguard reads (%d); upgrade gpuguard",
                name, format, TRACE_FORMAT);
        }
        if (!started && !is_header) {
            sink_send(sink, json_pack("{ss}", "event", "process"));
            if (*kind)
                send_unreadable(sink, lines, name, "the start of the trace is missing");
        }
        started = true;
        if (is_header)
            STRING_SET(executable, field_string(event, "exe"));
        if (*kind) {
            symbols_add(event, executable);
            sink->event(sink->context, event);
            ++*events;
        } else {
            send_unreadable(sink, lines, name,
                            lines->cut           ? "the line is longer than 1 MiB"
                            : !lines->terminated ? "the trace ends in the middle of an event"
                                                 : "the line is not a whole event");
        }
        json_decref(event);
    }
    return STATUS_OK;
}
