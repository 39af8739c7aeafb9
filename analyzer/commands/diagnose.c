#include "analyzer/commands/commands.h"
#include "analyzer/render/page.h"
#include "analyzer/render/render.h"
#include "analyzer/sources/input/input.h"

static int diagnose(const Arguments *arguments)
{
    Diagnosis diagnosis = {0};
    Timeline timeline = {.next = diagnosis_sink(&diagnosis)};
    const Format format = arguments->format;
    const Sink sink = format == FORMAT_HTML || format == FORMAT_PERFETTO ? timeline_sink(&timeline)
                                                                         : timeline.next;
    const Status read = input_read(arguments->operands.items, arguments->operands.count, &sink);
    const bool has_result = read == STATUS_OK || diagnosis.saw_gpu_facts;
    if (has_result && format == FORMAT_HTML)
        page_diagnosis(&diagnosis, &timeline, stdout);
    else if (has_result && format == FORMAT_PERFETTO)
        timeline_print_perfetto(&timeline, stdout);
    else if (has_result)
        render_diagnosis(&diagnosis, format, stdout);
    timeline_free(&timeline);
    const Status status = read != STATUS_OK ? read : diagnosis_status(&diagnosis);
    diagnosis_free(&diagnosis);
    return (int)status;
}

const Command command_diagnose = {
    .name = "diagnose",
    .run = diagnose,
    .formats = BIT(FORMAT_TEXT) | BIT(FORMAT_JSON) | BIT(FORMAT_HTML) | BIT(FORMAT_PERFETTO),
    .usage = "[INPUT...]",
    .summary = "name the cause of a GPU failure, from traces, reports or pasted logs",
    .details =
        "Names the cause of a GPU failure, with the evidence and a fix. An INPUT is a trace, a\n"
        "report, a pasted log, a folder of them, or - for standard input. The default is the\n"
        "latest run. Exits 1 on an error finding, and 2 on input that cannot be read.",
    .examples = "  gpuguard diagnose\n"
                "  journalctl -u ollama | gpuguard diagnose -\n"
                "  gpuguard diagnose --format html traces/ > diagnosis.html\n",
};
