/* The timeline as Chrome trace events, which Perfetto opens. */
#include "analyzer/render/format.h"

static void print_event(json_t *event, bool *first, FILE *out)
{
    fputs(*first ? "\n" : ",\n", out);
    json_dumpf(must(event), out, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(event);
    *first = false;
}

static void print_timeline(const Diagnosis *diagnosis, const Timeline *timeline, FILE *out)
{
    (void)diagnosis;
    bool first = true;
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
    EACH (track, timeline->tracks, timeline->count) {
        /* Real ids can collide between hosts, and are in the name. */
        const int id = (int)(track - timeline->tracks) + 1;
        print_event(json_pack("{ss ss si s{so}}", "name", "process_name", "ph", "M", "pid", id,
                              "args", "name", json_text(track->label)),
                    &first, out);
        EACH (span, track->spans, track->count)
            print_event(json_pack("{so ss ss sI sI si sI}", "name", json_text(span->label), "cat",
                                  span_names[span->kind], "ph", span->open ? "B" : "X", "ts",
                                  (json_int_t)span->start, "dur", (json_int_t)span->us, "pid", id,
                                  "tid", (json_int_t)(span->kind == SPAN_JIT ? 0 : span->thread)),
                        &first, out);
    }
    fprintf(out, "\n],\"otherData\":{\"left_out\":%zu}}\n", timeline->left_out);
}

const Format format_perfetto = {.name = "perfetto", .timeline = print_timeline};
