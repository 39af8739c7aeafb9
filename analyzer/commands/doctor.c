#include "analyzer/sources/machine/doctor.h"
#include "analyzer/commands/commands.h"
#include "analyzer/sources/machine/discover.h"
#include "analyzer/sources/machine/libraries.h"
#include "analyzer/sources/machine/preload.h"
#include "analyzer/sources/machine/recorders.h"

#include <stdlib.h>

/* Each program is a run of its own, so that one's backends do not excuse another's. */
static Status examine(LiveMachine *live, const char *name, const Sink *sink)
{
    Survey survey = {0};
    if (name)
        discover_program(&survey, name);
    Backends backends = backends_of(&survey, true);
    const Recorder recorder = recorder_to_sink(sink);
    if (backends.count || !survey.failed)
        doctor_examine(live, &backends, &recorder);
    if (name && !backends.count && !survey.failed)
        record_sign(&recorder, API_COUNT, CAUSE_CPU_FALLBACK, CONFIDENCE_LIKELY,
                    string_new("%s has no CUDA or ROCm code that gpuguard can find", name));
    if (name) {
        char *executable = discover_executable(name);
        preload_examine(executable, ANY_USER, &recorder);
        free(executable);
    }
    sink->run_end(sink->context);
    backends_free(&backends);
    survey_free(&survey);
    return survey.failed ? STATUS_BAD_INPUT : STATUS_OK;
}

static int doctor(const Arguments *arguments)
{
    LiveMachine *live = NULL;
    if (!live_open(&live))
        return STATUS_BAD_INPUT;
    Diagnosis diagnosis = {0};
    const Sink sink = diagnosis_sink(&diagnosis);
    bool all_read = true;
    EACH (name, arguments->operands.items, arguments->operands.count)
        all_read &= examine(live, *name, &sink) == STATUS_OK;
    if (!arguments->operands.count)
        examine(live, NULL, &sink);
    if (diagnosis.processes)
        arguments->format->diagnosis(&diagnosis, stdout);
    const Status status = all_read ? diagnosis_status(&diagnosis) : STATUS_BAD_INPUT;
    diagnosis_free(&diagnosis);
    live_close(live);
    return (int)status;
}

static bool has_format(const Format *format)
{
    return format->diagnosis != NULL;
}

const Command command_doctor = {
    .name = "doctor",
    .run = doctor,
    .has_format = has_format,
    .usage = "[PATH...]",
    .summary = "examine this machine, and whether programs would run on it",
    .details =
        "Examines this machine's drivers, device nodes and GPUs. Each PATH is a program, a\n"
        "library, a folder or a virtual environment; its GPU backends get a verdict on each GPU,\n"
        "and none of its code is run. Exits 1 on an error finding.",
    .examples = "  gpuguard doctor\n"
                "  gpuguard doctor ollama\n"
                "  gpuguard doctor .venv\n",
};
