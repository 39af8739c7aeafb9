/* `gpuguard run --code`: the guard's rule, applied before the program starts. This is the way for
 * an interpreter, which would notice a GPU that vanished from under it. */
#include "analyzer/base/message.h"
#include "analyzer/sources/machine/doctor.h"
#include "core/settings.h"

#include <stdlib.h>
#include <string.h>

/* All backends count as one program, so that a GPU stays when any of them runs on it. */
static Program merge(const Backends *backends, ApiId api, const char **hip)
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
        *hip = backend->driver;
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

void doctor_apply_mask(LiveMachine *live, const Backends *backends, const Recorder *recorder)
{
    /* AMD first: it reads CUDA_VISIBLE_DEVICES, which NVIDIA's plan changes. */
    static const ApiId vendors[] = {API_HIP, API_CUDA};
    EACH (api, vendors, COUNT(vendors)) {
        const char *hip = NULL;
        Program program = merge(backends, *api, &hip);
        Probe probe;
        Plan *plan = program.count ? live_plan(live, *api, &program, hip, true, &probe) : NULL;
        if (plan && plan->choice.applies) {
            announce(plan, &program, &probe, recorder);
            apply(plan);
        }
        plan_free(plan);
        program.kernels = (KernelStore){0}; /* it is the backend's */
        program_free(&program);
    }
}
