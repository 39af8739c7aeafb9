#include "analyzer/base/message.h"
#include "analyzer/commands/commands.h"
#include "analyzer/launch/launch.h"
#include "analyzer/sources/input/input.h"
#include "analyzer/sources/machine/discover.h"
#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/recorders.h"
#include "core/file.h"
#include "core/settings.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef void Examination(LiveMachine *live, const Backends *backends, const Recorder *recorder);

/* What is found is kept as a trace of the run, so that `diagnose` and `report` see it later. */
static void examine(const Launch *launch, const Survey *survey, const char *name,
                    Examination *examination)
{
    LiveMachine *live = NULL;
    char *path = string_new("%s/%s", launch->folder, name);
    const mode_t mask = umask(077);
    FILE *file = folder_create(launch->folder) ? fopen(path, "we") : NULL;
    umask(mask);
    if (file && live_open(&live)) {
        Backends backends = backends_of(survey, true);
        const Recorder recorder = recorder_to_file(file);
        examination(live, &backends, &recorder);
        backends_free(&backends);
        live_close(live);
    }
    const bool empty = file && ftell(file) == 0;
    if (file)
        fclose(file);
    if (empty) {
        unlink(path);
        rmdir(launch->folder);
    }
    free(path);
}

static bool mask_first(const Launch *launch, const Words *paths)
{
    Survey survey = {0};
    EACH (path, paths->items, paths->count)
        discover_program(&survey, *path);
    const bool usable = !survey.failed && survey_has_code(&survey);
    if (!usable && !survey.failed)
        complain("--code %s holds no GPU code", paths->items[0]);
    if (usable && settings_mode() == MODE_GUARD)
        examine(launch, &survey, "0-0.jsonl", doctor_apply_mask);
    survey_free(&survey);
    return usable;
}

/* A program whose backend does not even load leaves no trace. */
static void explain_silence(const Launch *launch, const char *program)
{
    Survey survey = {.quiet = true};
    discover_program(&survey, program);
    if (survey_has_code(&survey))
        examine(launch, &survey, "0-1.jsonl", doctor_examine);
    survey_free(&survey);
}

static bool has_own_trace(const Launch *launch)
{
    Folder traces;
    folder_list(launch->folder, &traces);
    const bool any = traces.count && traces.entries[traces.count - 1]->d_name[0] != '0';
    folder_free(&traces);
    return any;
}

static int run(const Arguments *arguments)
{
    const Words *code = &arguments->values[OPTION_CODE];
    if (!arguments->program)
        return (int)complain("run needs a command, as in: gpuguard run -- ollama serve");
    Launch launch = launch_prepare();
    if ((code->count && !mask_first(&launch, code)) || !launch_run(arguments->program, &launch)) {
        free(launch.folder);
        return STATUS_BAD_INPUT;
    }
    const bool reached = has_own_trace(&launch);
    const bool watched = launch.started && settings_mode() != MODE_OFF;
    if (watched && !reached) {
        if (arguments->format->takes_remarks)
            complain("no process of this run reached a GPU driver");
        explain_silence(&launch, arguments->program[0]);
    }

    Diagnosis diagnosis = {0};
    const Sink sink = diagnosis_sink(&diagnosis);
    if (file_exists(launch.folder))
        input_read(&launch.folder, 1, &sink);
    if (watched && (diagnosis.processes || !arguments->format->takes_remarks))
        arguments->format->diagnosis(&diagnosis, stderr);
    const bool faulty =
        diagnosis_status(&diagnosis) != STATUS_OK || !reached || !diagnosis.used_gpu;
    diagnosis_free(&diagnosis);
    const int status = launch_finish(&launch);
    if (status || !faulty || !argument(arguments, OPTION_STRICT))
        return status;
    if (arguments->format->takes_remarks)
        complain("--strict: the run has an error finding, or used no GPU");
    return STATUS_FINDING;
}

static bool has_format(const Format *format)
{
    return format->diagnosis != NULL;
}

const Command command_run = {
    .name = "run",
    .run = run,
    .options = BIT(OPTION_CODE) | BIT(OPTION_STRICT),
    .has_format = has_format,
    .program = PROGRAM_FIRST_OPERAND,
    .usage = "[OPTION...] [--] COMMAND...",
    .summary = "run a program under the shim, and diagnose it at the end",
    .details = "Runs COMMAND under the shim and passes signals on to it. When it ends, prints the\n"
               "diagnosis on standard error, and exits as COMMAND did.",
    .examples = "  gpuguard run -- ollama serve\n"
                "  gpuguard run --code .venv -- .venv/bin/python train.py\n"
                "  gpuguard run --strict -- ./smoke-test\n",
};
