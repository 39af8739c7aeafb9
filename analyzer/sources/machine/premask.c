/* `gpuguard run --code`: the rule for hiding, applied before the program starts. This is the way
 * for an interpreter, which would notice a GPU that vanished from under it. */
#include "analyzer/base/message.h"
#include "analyzer/sources/machine/doctor.h"
#include "core/settings.h"

#include <stdlib.h>
#include <string.h>

/* All backends count as one program, so that a GPU stays when any of them runs on it. */
static Program merge(const Backends *backends, ApiId api, const char **driver)
{
    Program program = {0};
    size_t merged = 0;
    EACH (backend, backends->items, backends->count) {
        if (backend->api != api)
            continue;
        EACH (library, backend->program.libraries, backend->program.count) {
            Library *copy = must(program_add(&program, library->path));
            copy->own = library->own && !library_is_vendors(path_name(library->path));
            copy->identity = library->identity;
            code_copy(&library->code, &copy->code);
        }
        *driver = backend->driver;
        program.kernels = merged++ ? (KernelStore){0} : backend->program.kernels;
    }
    return program;
}

static void apply(const Plan *plan)
{
    EACH (assignment, plan->choice.assignments, ASSIGN_COUNT) {
        const char *value = strchr(text_string(assignment), '=');
        if (!value)
            continue;
        char *name = string_new("%.*s", (int)(value - assignment->data), assignment->data);
        for (ApiId other = 0; other < API_COUNT; other++)
            if (other != plan->api && api_host(other)->shield)
                api_host(other)->shield(&root_live, name);
        setenv(name, value + 1, 1);
        free(name);
    }
}

static void announce(const Plan *plan, const Program *program, const Probe *probe,
                     const Recorder *recorder)
{
    record_process(recorder, (ProcessEvent){.exe = "gpuguard run --code"});
    record_driver(recorder, probe->api, probe->driver, &plan->listing.machine.driver);
    EACH (library, program->libraries, program->count)
        if (library->own)
            record_library(recorder, library);
    record_kernels(recorder, &program->kernels);
    record_plan(recorder, plan, program, probe);
    for (size_t i = 0; i < plan->listing.machine.count; i++) {
        Text line = {0};
        if (plan_describe(plan, program, i, &line) && settings_log() >= LOG_NOTICE)
            complain("%s. Details: gpuguard diagnose", text_string(&line));
        text_free(&line);
    }
}

typedef struct {
    Program program;
    Probe probe;
    Plan *plan;
} Planned;

/* All plans are made first, since one API may read a variable that another's plan changes. */
void doctor_apply_mask(const LiveMachine *live, const Backends *backends, const Recorder *recorder)
{
    Planned all[API_COUNT] = {0};
    for (ApiId api = 0; api < API_COUNT; api++) {
        const char *driver = NULL;
        Planned *one = &all[api];
        one->program = merge(backends, api, &driver);
        if (one->program.count)
            one->plan = live_plan(live, api, &one->program, driver, &one->probe);
        if (one->plan && one->plan->choice.applies)
            announce(one->plan, &one->program, &one->probe, recorder);
    }
    EACH (one, all, API_COUNT) {
        if (one->plan && one->plan->choice.applies)
            apply(one->plan);
        plan_free(one->plan);
        one->program.kernels = (KernelStore){0}; /* it is the backend's */
        program_free(&one->program);
    }
}
