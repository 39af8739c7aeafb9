#include "analyzer/base/message.h"
#include "analyzer/render/render.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOSTS_NAMED = 20, ROWS_SHOWN = 64 };

bool wants_colour(FILE *out)
{
    const char *refusal = getenv("NO_COLOR");
    return isatty(fileno(out)) && !(refusal && *refusal) && !string_equal(getenv("TERM"), "dumb");
}

const char *path_tail(const char *path)
{
    const char *at = path_name(path);
    if (at > path)
        at--;
    while (at > path && at[-1] != '/')
        at--;
    return at;
}

static void print_line(FILE *out, const char *label, const char *text)
{
    print_inert(out, "  %-7s %s", label, text);
    fputc('\n', out);
}

void hosts_describe(json_t *hosts, Text *into)
{
    size_t named = 0;
    for (void *at = json_object_iter(hosts); at && named < HOSTS_NAMED;
         at = json_object_iter_next(hosts, at))
        text_add(into, "%s%s", named++ ? ", " : "", json_object_iter_key(at));
    if (json_object_size(hosts) > named)
        text_add(into, " and %zu more (--format json names all)", json_object_size(hosts) - named);
}

static void print_hosts(FILE *out, json_t *hosts)
{
    Text names = {0};
    hosts_describe(hosts, &names);
    if (names.length)
        print_line(out, "hosts", names.data);
    text_free(&names);
}

void render_findings_text(const Findings *findings, bool name_hosts, FILE *out)
{
    static const char *const colours[SEVERITY_COUNT] = {"\033[1;31m", "\033[1;33m", "\033[1;36m"};
    const bool colour = wants_colour(out);
    EACH (finding, findings->items, findings->count) {
        fprintf(out, "%s%s", colour ? colours[finding->severity] : "",
                severity_names[finding->severity]);
        if (finding->confidence != CONFIDENCE_CONFIRMED && finding->severity != SEVERITY_INFO)
            fprintf(out, " (%s)", confidence_names[finding->confidence]);
        fprintf(out, ":%s ", colour ? "\033[0m" : "");
        print_inert(out, "%s", finding_summary(finding));
        fputc('\n', out);
        if (name_hosts)
            print_hosts(out, finding->hosts);
        EACH (clue, finding->clues, finding->clue_count)
            print_line(out, clue->label, clue->text);
        print_line(out, "fix", finding_fix(finding));
        fprintf(out, "  %-7s gpuguard explain %s\n\n", "more", finding->cause->id);
    }
}

static void add_outcome(const GpuRow *row, Text *into)
{
    const char *first = json_string_value(json_object_iter_value(json_object_iter(row->outcomes)));
    bool uniform = true;
    const char *library = NULL;
    json_t *outcome = NULL;
    json_object_foreach (row->outcomes, library, outcome)
        uniform = uniform && string_equal(json_string_value(outcome), first);
    if (uniform && first) {
        const char *separator = " (";
        text_add(into, "%s", first);
        json_object_foreach (json_object_size(row->outcomes) > 1 ? row->outcomes : NULL, library,
                             outcome) {
            text_add(into, "%s%s", separator, path_tail(library));
            separator = ", ";
        }
        text_add(into, "%s", *separator == ',' ? ")" : "");
        return;
    }
    if (uniform) {
        text_add(into, "%s", row->hidden ? "hidden" : "visible");
        return;
    }
    const char *separator = "";
    json_object_foreach (row->outcomes, library, outcome) {
        text_add(into, "%s%s (%s)", separator, json_string_value(outcome), path_tail(library));
        separator = ", ";
    }
}

void row_describe(const GpuRow *row, Text *into)
{
    gpu_describe(&row->gpu, into);
    if (row->driver.level || row->driver.version[0]) {
        text_add(into, ", %s", row->gpu.api == API_CUDA ? "driver " : "");
        driver_describe(row->gpu.api, &row->driver, into);
    }
    text_add(into, ": ");
    add_outcome(row, into);
}

const char *diagnosis_closing(const Diagnosis *diagnosis)
{
    if (!diagnosis->saw_gpu_facts)
        return "There is nothing about GPUs in this input.";
    return findings_count(&diagnosis->findings, SEVERITY_WARNING) ? "" : "No GPU problem found.";
}

static void print_gpus(const Diagnosis *diagnosis, bool name_hosts, FILE *out)
{
    EACH (row, diagnosis->rows, smaller(diagnosis->row_count, ROWS_SHOWN)) {
        Text line = {0};
        if (name_hosts)
            text_add(&line, "%s ", row->host);
        text_add(&line, "GPU %-3d ", row->gpu.index);
        row_describe(row, &line);
        print_inert(out, "%s", text_string(&line));
        fputc('\n', out);
        text_free(&line);
    }
    if (diagnosis->row_count > ROWS_SHOWN)
        fprintf(out, "and %zu more GPUs (--format json lists them)\n",
                diagnosis->row_count - ROWS_SHOWN);
}

void render_diagnosis_text(const Diagnosis *diagnosis, FILE *out)
{
    const bool name_hosts = json_object_size(diagnosis->hosts) > 1;
    if (diagnosis->simulated)
        fputs("On a simulated machine:\n", out);
    render_findings_text(&diagnosis->findings, name_hosts, out);
    print_gpus(diagnosis, name_hosts, out);
    if (*diagnosis_closing(diagnosis))
        fprintf(out, "%s\n", diagnosis_closing(diagnosis));
}
