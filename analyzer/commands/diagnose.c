#include "analyzer/commands/commands.h"
#include "analyzer/read/input.h"
#include "analyzer/render/render.h"

static int diagnose(const Arguments *arguments)
{
    Diagnosis diagnosis = {0};
    const Sink sink = diagnosis_sink(&diagnosis);
    const Status read = input_read(arguments->operands.items, arguments->operands.count, &sink);
    if (read == STATUS_OK || diagnosis.row_count ||
        findings_count(&diagnosis.findings, SEVERITY_INFO))
        render_diagnosis(&diagnosis, arguments->format, stdout);
    const Status status = read != STATUS_OK ? read : diagnosis_status(&diagnosis);
    diagnosis_free(&diagnosis);
    return (int)status;
}

const Command command_diagnose = {
    .name = "diagnose",
    .run = diagnose,
    .formats = BIT(FORMAT_TEXT) | BIT(FORMAT_JSON),
    .usage = "[INPUT...]",
    .summary = "name the cause of a GPU failure, from traces",
    .details =
        "Names the cause of a GPU failure, with the evidence and a fix. An INPUT is a trace, a\n"
        "folder of them, or - for standard input. The default is the latest run.\n"
        "Exits 1 on an error finding, and 2 on input that cannot be read.",
    .examples = "  gpuguard diagnose\n"
                "  gpuguard diagnose --format json traces/\n",
};
