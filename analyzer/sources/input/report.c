#include "analyzer/report/report.h"
#include "analyzer/base/message.h"
#include "analyzer/sources/input/report.h"

#include <string.h>

/* A few bytes can refer to a large library any number of times. */
enum { IMAGES_MAX = 2000000 };

/* The start of the JSON, after whatever was pasted ahead of it. */
static const char *find_start(const char *head)
{
    const char *marker = strstr(head, "\"gpuguard_report\"");
    for (const char *at = head; marker && at < marker; at += strcspn(at, "\n"), at += *at == '\n')
        if (*(at += strspn(at, " \t\xEF\xBB\xBF")) == '{')
            return at;
    return NULL;
}

bool report_recognise(const char *head)
{
    return find_start(head) != NULL;
}

static size_t count_images(const json_t *library)
{
    size_t count = 1;
    size_t i = 0;
    const json_t *set = NULL;
    json_array_foreach (json_object_get(library, "sets"), i, set)
        count += 1 + json_array_size(json_object_get(set, "images"));
    return count;
}

/* With no sink, only checks. */
static const char *send_process(const json_t *events, const json_t *libraries, const Sink *sink,
                                size_t *count, size_t *images)
{
    size_t i = 0;
    const json_t *event = NULL;
    if (!string_equal(field_string(json_array_get(events, 0), "event"), "process"))
        return "a process does not start with its \"process\" event";
    if (field_number(json_array_get(events, 0), "format") > TRACE_FORMAT)
        return "its events are of a newer format; upgrade gpuguard";
    json_array_foreach (events, i, event) {
        if (json_object_get(event, "ref"))
            event = json_array_get(libraries, (size_t)field_number(event, "ref"));
        if (!*field_string(event, "event"))
            return "an event has no name, or refers to a library that is not there";
        if ((*images += count_images(event)) > IMAGES_MAX)
            return "it describes more than 2,000,000 images";
        if (sink) {
            sink->event(sink->context, event);
            ++*count;
        }
    }
    return NULL;
}

static const char *send_runs(const json_t *report, const Sink *sink, size_t *count)
{
    size_t images = 0;
    size_t i = 0;
    const json_t *run = NULL;
    if (!json_array_size(json_object_get(report, "runs")))
        return "it has no runs";
    json_array_foreach (json_object_get(report, "runs"), i, run) {
        size_t j = 0;
        const json_t *events = NULL;
        if (!json_array_size(run))
            return "a run has no processes";
        if (sink)
            sink->run_end(sink->context);
        json_array_foreach (run, j, events) {
            const char *problem =
                send_process(events, json_object_get(report, "libraries"), sink, count, &images);
            if (problem)
                return problem;
        }
    }
    if (sink)
        sink->run_end(sink->context);
    return NULL;
}

const char *report_send(const json_t *report, const Sink *sink, size_t *events)
{
    const char *problem = send_runs(report, NULL, events);
    return problem ? problem : send_runs(report, sink, events);
}

typedef struct {
    Lines *lines;
    size_t size;
} Feed;

static size_t feed(void *to, size_t size, void *context)
{
    Feed *from = context;
    const size_t got = from->size > REPORT_MAX_BYTES ? 0 : lines_read_raw(to, size, from->lines);
    from->size += got;
    return got;
}

Status report_read(Lines *lines, const char *name, const Sink *sink, size_t *events)
{
    Feed source = {lines, 0};
    json_error_t error;
    lines->start = (size_t)(find_start(lines->buffer) - lines->buffer);
    json_t *report = json_load_callback(feed, &source, JSON_DISABLE_EOF_CHECK, &error);
    const long long format = field_number(report, "gpuguard_report");
    const char *problem = NULL;
    Status status = STATUS_OK;
    if (source.size > REPORT_MAX_BYTES)
        status = complain("%s: a report may be at most 8 MiB", name);
    else if (!report)
        status = complain("%s: the report is cut short or malformed at its line %d: %s", name,
                          error.line, error.text);
    else if (format > REPORT_FORMAT)
        status = complain(
            "%s: report format %lld is newer than this gpuguard reads (%d); upgrade gpuguard", name,
            format, REPORT_FORMAT);
    else if ((problem =
                  format < 1 ? "it has no format version" : report_send(report, sink, events)))
        status = complain("%s: the report is malformed: %s", name, problem);
    json_decref(report);
    return status;
}
