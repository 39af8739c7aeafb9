#include "analyzer/render/render.h"
#include "analyzer/render/table.h"
#include "analyzer/report/report.h"

#include <stdlib.h>

enum { FINDINGS_SHOWN = 3, CLUES_SHOWN = 5, GPUS_SHOWN = 4 };

/* Arrays are opened `depth` levels deep, and what is inside those goes on one line each. */
static void print_nested(const json_t *value, int depth, int indent, FILE *out)
{
    if (!depth || !json_array_size(value)) {
        json_dumpf(value, out, JSON_COMPACT | JSON_ENSURE_ASCII);
        return;
    }
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (value, i, item) {
        fprintf(out, "%s\n%*s", i ? "," : "[", indent + 2, "");
        print_nested(item, depth - 1, indent + 2, out);
    }
    fprintf(out, "\n%*s]", indent, "");
}

void report_print(const json_t *report, const Diagnosis *diagnosis, FILE *out)
{
    json_t *summary = diagnosis_json(diagnosis);
    char *findings =
        must(json_dumps(json_object_get(summary, "findings"), JSON_INDENT(2) | JSON_ENSURE_ASCII));
    fprintf(out,
            "{\n  \"gpuguard_report\": %d,\n  \"gpuguard\": \"" GPUGUARD_VERSION
            "\",\n  \"findings\": ",
            REPORT_FORMAT);
    for (const char *at = findings; *at; at++)
        fputs(*at == '\n' ? "\n  " : (char[]){*at, '\0'}, out);
    fputs(",\n  \"gpus\": ", out);
    print_nested(json_object_get(summary, "gpus"), 1, 2, out);
    fputs(",\n  \"libraries\": ", out);
    print_nested(json_object_get(report, "libraries"), 1, 2, out);
    fputs(",\n  \"runs\": ", out);
    print_nested(json_object_get(report, "runs"), 3, 2, out);
    fputs("\n}\n", out);
    free(findings);
    json_decref(summary);
}

static void print_item(FILE *out, const char *label, const char *text)
{
    fputs("- ", out);
    print_escaped(out, FORMAT_MARKDOWN, label);
    fputs(": ", out);
    print_escaped(out, FORMAT_MARKDOWN, text);
    fputc('\n', out);
}

static void print_machine(const json_t *report, const Diagnosis *diagnosis, FILE *out)
{
    const json_t *header =
        json_array_get(json_array_get(json_array_get(json_object_get(report, "runs"), 0), 0), 0);
    Text text = {0};
    if (*field_string(header, "exe")) {
        text_add(&text, "%s, on Linux %s %s", path_name(field_string(header, "exe")),
                 field_string(header, "kernel"), field_string(header, "arch"));
        print_item(out, "program", text.data);
        text_free(&text);
    }
    EACH (row, diagnosis->rows, smaller(diagnosis->row_count, GPUS_SHOWN)) {
        char label[16];
        STRING_FORMAT(label, "GPU %d", row->gpu.index);
        row_describe(row, &text);
        print_item(out, label, text_string(&text));
        text_free(&text);
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(header, "env"), name, value)
        text_add(&text, "%s%s=%s", text.length ? " " : "", name,
                 json_is_string(value) ? json_string_value(value) : "");
    if (text.length)
        print_item(out, "variables", text.data);
    text_free(&text);
}

void report_print_markdown(const json_t *report, const Diagnosis *diagnosis, FILE *out)
{
    const Findings *findings = &diagnosis->findings;
    fprintf(out, "### gpuguard " GPUGUARD_VERSION " report%s\n\n",
            diagnosis->simulated ? " (simulated machine)" : "");
    print_machine(report, diagnosis, out);
    if (!findings->count)
        fputs("\nNo GPU problem found.\n", out);
    EACH (finding, findings->items, smaller(findings->count, FINDINGS_SHOWN)) {
        fprintf(out, "\n**%s** `%s` (%s): ", severity_names[finding->severity], finding->cause->id,
                confidence_names[finding->confidence]);
        print_escaped(out, FORMAT_MARKDOWN, finding_summary(finding));
        fputc('\n', out);
        EACH (clue, finding->clues, smaller(finding->clue_count, CLUES_SHOWN))
            print_item(out, clue->label, clue->text);
        print_item(out, "fix", finding_fix(finding));
    }
    if (findings->count > FINDINGS_SHOWN || diagnosis->row_count > GPUS_SHOWN)
        fprintf(out, "\nThe full report has %zu findings and %zu GPUs.\n", findings->count,
                diagnosis->row_count);
}
