#include "analyzer/commands/commands.h"
#include "analyzer/launch.h"
#include "analyzer/read/input.h"
#include "analyzer/render/render.h"
#include "core/file.h"

static int run(const Arguments *arguments)
{
    Launch launch;
    if (!arguments->program)
        return (int)complain("run needs a command, as in: gpuguard run -- ollama serve");
    if (!launch_run(arguments->program, &launch))
        return STATUS_BAD_INPUT;

    Diagnosis diagnosis = {0};
    const Sink sink = diagnosis_sink(&diagnosis);
    if (file_exists(launch.folder))
        input_read(&launch.folder, 1, &sink);
    if (launch.started && !diagnosis.processes && arguments->format == FORMAT_TEXT)
        complain("no process of this run reached a GPU driver");
    else if (launch.started)
        render_diagnosis(&diagnosis, arguments->format, stderr);
    diagnosis_free(&diagnosis);
    return launch_finish(&launch);
}

const Command command_run = {
    .name = "run",
    .run = run,
    .formats = BIT(FORMAT_TEXT) | BIT(FORMAT_JSON),
    .program = PROGRAM_FIRST_OPERAND,
    .usage = "[OPTION...] [--] COMMAND...",
    .summary = "run a program under the shim, and diagnose it at the end",
    .details = "Runs COMMAND under the shim and passes signals on to it. When it ends, prints the\n"
               "diagnosis on standard error, and exits as COMMAND did.",
    .examples = "  gpuguard run -- ollama serve\n"
                "  GPUGUARD_MODE=observe gpuguard run -- llama-bench -m model.gguf\n",
};
