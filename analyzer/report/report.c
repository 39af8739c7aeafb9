#include "analyzer/report/report.h"

#include "analyzer/engine/events/copy.h"
#include "analyzer/engine/events/json_encoder.h"

#include <stdlib.h>

static const Event *event_of(const Report *report, const Entry *entry)
{
    return entry->event ? entry->event : report->libraries[entry->library].event;
}

void report_send(const Report *report, const Sink *sink)
{
    EACH (process, report->processes, report->process_count) {
        if (process->starts_run)
            sink->run_end(sink->context);
        EACH (entry, process->entries, process->count)
            sink->event(sink->context, event_of(report, entry));
    }
    sink->run_end(sink->context);
}

json_t *report_libraries_json(const Report *report)
{
    json_t *libraries = must(json_array());
    EACH (library, report->libraries, report->library_count)
        json_array_append_new(libraries, event_to_json(library->event));
    return libraries;
}

static json_t *entry_json(const Entry *entry)
{
    if (entry->event)
        return event_to_json(entry->event);
    return must(json_pack("{ss sI}", KEY_EVENT, event_names[EVENT_library], REPORT_KEY_REFERENCE,
                          (json_int_t)entry->library));
}

json_t *report_runs_json(const Report *report)
{
    json_t *runs = must(json_array());
    EACH (process, report->processes, report->process_count) {
        json_t *events = must(json_array());
        EACH (entry, process->entries, process->count)
            json_array_append_new(events, entry_json(entry));
        if (process->starts_run)
            json_array_append_new(runs, must(json_array()));
        json_array_append_new(json_array_get(runs, json_array_size(runs) - 1), events);
    }
    return runs;
}

size_t report_weight(const json_t *event)
{
    size_t weight = 1;
    size_t i = 0;
    const json_t *set = NULL;
    json_array_foreach (json_object_get(event, KEY_SETS), i, set)
        weight += 1 + json_array_size(json_object_get(set, KEY_SET_IMAGES));
    return weight;
}

bool report_is_too_heavy(const Report *report)
{
    size_t weight = 0;
    EACH (process, report->processes, report->process_count)
        EACH (entry, process->entries, process->count) {
            const Code *code = event_code(event_of(report, entry));
            weight++;
            for (size_t i = 0; code && i < code->count; i++)
                weight += 1 + code->sets[i].count;
        }
    return weight > REPORT_WEIGHT_MAX;
}

void report_process_free(ReportProcess *process)
{
    EACH (entry, process->entries, process->count)
        event_free(entry->event);
    free(process->entries);
}

void report_free(Report *report)
{
    EACH (library, report->libraries, report->library_count)
        event_free(library->event);
    EACH (process, report->processes, report->process_count)
        report_process_free(process);
    free(report->libraries);
    free(report->processes);
    *report = (Report){0};
}
