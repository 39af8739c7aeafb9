/* Boils each process down to events that give the same findings. What can repeat without end is
 * written from the evidence, with counts; the rest passes through. */
#include "analyzer/engine/events/made.h"
#include "analyzer/engine/evidence/need.h"
#include "analyzer/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES_MAX = 8, EVENTS_MAX = 65536 };

static void append(Digest *digest, json_t *event)
{
    json_array_append_new(digest->events, must(event));
}

/* Leaves out what differs between two processes that did the same. */
static char *fingerprint(const json_t *events)
{
    static const char *const passing[] = {"t", "tid", "pid", "ppid", "memory_free", "state"};
    json_t *copy = must(json_deep_copy(events));
    size_t i = 0;
    json_t *event = NULL;
    json_array_foreach (copy, i, event) {
        EACH (key, passing, COUNT(passing))
            json_object_del(event, *key);
        if (!string_equal(field_string(event, "event"), "jit"))
            json_object_del(event, "us");
    }
    char *text = must(json_dumps(copy, JSON_COMPACT));
    json_decref(copy);
    return text;
}

static void add_library(Digest *digest, const json_t *event)
{
    json_t *library = must(json_deep_copy(event));
    json_object_del(library, "t");
    json_object_del(library, "tid");
    char *key = must(json_dumps(library, JSON_COMPACT));
    if (!json_object_get(digest->library_index, key)) {
        json_object_set_new(digest->library_index, key,
                            json_integer((json_int_t)json_array_size(digest->libraries)));
        json_array_append(digest->libraries, library);
    }
    append(digest, json_pack("{ss sO}", "event", "library", "ref",
                             json_object_get(digest->library_index, key)));
    json_decref(library);
    free(key);
}

static void add_totals(Digest *digest)
{
    const Process *process = &digest->process;
    EACH (failure, process->failures, process->failure_count) {
        json_t *leave = must(json_deep_copy(failure->leave));
        json_object_set_new(leave, "times", json_integer(failure->times));
        json_object_set_new(leave, "recovered", json_boolean(failure->recovered));
        json_object_set_new(leave, "moved_on", json_boolean(failure_moved_on(process, failure)));
        append(digest, json_deep_copy(failure->call.enter));
        append(digest, leave);
    }
    EACH (compile, process->compiles, process->compile_count) {
        json_t *event = must(json_pack(
            "{ss sI so so so si sI si si si}", "event", "jit", "t",
            (json_int_t)compile->began + compile->us, "call", json_text(compile->call), "origin",
            json_text(compile->origin), "target", json_text(compile->target), "version",
            compile->version, "us", (json_int_t)compile->us, "hits", (int)compile->hits, "misses",
            (int)compile->misses, "unknown", (int)compile->unknown));
        if (compile->gpu >= 0)
            json_object_set_new(event, "gpu", json_integer(compile->gpu));
        append(digest, event);
    }
    EACH (call, process->open_calls, process->open_count)
        append(digest, json_deep_copy(call->enter));
    if (process->crash)
        append(digest, json_deep_copy(process->crash));
    if (process->limit)
        append(digest, made_limit(process->limit));
}

static void end_process(Digest *digest)
{
    if (!digest->events)
        return;
    add_totals(digest);
    char *key = fingerprint(digest->events);
    json_t *twin = json_array_get(json_object_get(digest->process_index, key), 0);
    if (twin) {
        json_object_set_new(
            twin, "repeat",
            json_integer((field_number(twin, "repeat") ? field_number(twin, "repeat") : 1) +
                         digest->process.repeat));
    } else {
        json_object_set(digest->process_index, key, digest->events);
        json_array_append(digest->run, digest->events);
    }
    free(key);
    json_decref(digest->events);
    digest->events = NULL;
    digest->samples = 0;
    process_free(&digest->process);
}

/* Initialisation is kept, the first success on each GPU, and a few more loads for the timeline. */
static void add_leave(Digest *digest, const json_t *event)
{
    const Call *call = process_open_call(&digest->process, event);
    const GpuRecord *record = call ? process_gpu(&digest->process, call->api, call->gpu) : NULL;
    if (call && (call_is_init(call) || (!field_number(event, "result") &&
                                        ((record && !record->loads && call->binds && call->own) ||
                                         digest->samples++ < SAMPLES_MAX)))) {
        json_t *enter = must(json_deep_copy(call->enter));
        json_object_del(enter, "sets");
        append(digest, enter);
        append(digest, json_deep_copy(event));
    }
}

static void add_event(Digest *digest, const char *kind, const json_t *event)
{
    static const char *const totalled[] = {"enter", "jit", "crash", "limit"};
    if (string_equal(kind, "library"))
        add_library(digest, event);
    else if (string_equal(kind, "leave"))
        add_leave(digest, event);
    else if (string_index(kind, totalled, COUNT(totalled), -1) < 0)
        append(digest, json_deep_copy(event));
}

static void take_event(void *context, const json_t *event)
{
    Digest *digest = context;
    Process *process = &digest->process;
    const char *kind = field_string(event, "event");
    if (string_equal(kind, "process"))
        end_process(digest);
    if (!digest->events)
        digest->events = must(json_array());
    if (has_room(&process->limit, json_array_size(digest->events), EVENTS_MAX,
                 "events of one process in a report"))
        add_event(digest, kind, event);
    /* A call of an unknown API is not among the totals, and the reader must learn of it. */
    const bool had_foreign = process->foreign != NULL;
    if (!process_add_event(process, event) && !had_foreign && string_equal(kind, "enter"))
        append(digest, json_deep_copy(event));
}

static void end_run(void *context)
{
    Digest *digest = context;
    end_process(digest);
    if (json_array_size(digest->run)) {
        json_array_append_new(digest->runs, digest->run);
        digest->run = must(json_array());
        json_object_clear(digest->process_index);
    }
}

Sink digest_sink(Digest *digest)
{
    digest->runs = must(json_array());
    digest->run = must(json_array());
    digest->libraries = must(json_array());
    digest->library_index = must(json_object());
    digest->process_index = must(json_object());
    return (Sink){digest, take_event, end_run};
}

json_t *digest_finish(Digest *digest)
{
    end_run(digest);
    json_decref(digest->run);
    json_decref(digest->library_index);
    json_decref(digest->process_index);
    return must(json_pack("{si so so}", "gpuguard_report", REPORT_FORMAT, "libraries",
                          digest->libraries, "runs", digest->runs));
}
