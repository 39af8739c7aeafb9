/* `gpuguard run --code`: the guard's rule, applied before the program starts. This is the way for
 * an interpreter, which would notice a GPU that vanished from under it. */
#include "analyzer/base/message.h"
#include "analyzer/sources/machine/doctor.h"
#include "core/hip/visibility.h"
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
        *hip = backend->hip;
        program.rocblas = merged++ ? (Rocblas){0} : backend->program.rocblas;
    }
    return program;
}

/* HIP obeys CUDA_VISIBLE_DEVICES unless it has a list of its own, so it gets one that changes
 * nothing. */
static void shield_amd(LiveMachine *live)
{
    const char *cuda = getenv("CUDA_VISIBLE_DEVICES");
    if (getenv("HIP_VISIBLE_DEVICES") || !topology_read(0, &live->topology) ||
        !live->topology.machine.count)
        return;
    Text all = {0};
    for (size_t i = 0;
         i < rocr_select(&live->topology.machine, getenv("ROCR_VISIBLE_DEVICES")).count; i++)
        text_add(&all, "%s%zu", i ? "," : "", i);
    setenv("HIP_VISIBLE_DEVICES", cuda ? cuda : text_string(&all), 1);
    text_free(&all);
}

static void apply(LiveMachine *live, const Plan *plan, ApiId api)
{
    if (api == API_CUDA)
        shield_amd(live);
    for (PlanAssignment which = 0; which < PLAN_ASSIGN_COUNT; which++) {
        const char *value = strchr(text_string(&plan->assignments[which]), '=');
        if (value)
            setenv(which == PLAN_ASSIGN_ORDINALS ? "HIP_VISIBLE_DEVICES" : api_device_variable(api),
                   value + 1, 1);
    }
}

static void announce(const Plan *plan, const Program *program, const Probe *probe,
                     const Recorder *recorder)
{
    Text event = event_process("gpuguard run --code");
    event_end(&event, recorder);
    record_driver(recorder, probe->api, probe->driver, &plan->listing.machine.driver);
    EACH (library, program->libraries, program->count)
        if (library->own)
            record_library(recorder, library);
    if (program->rocblas.library.length)
        record_rocblas(recorder, &program->rocblas);
    record_plan(recorder, plan, program, probe);
    for (size_t i = 0; i < plan->listing.machine.count; i++) {
        Text line = {0};
        if (plan_describe(plan, i, &line) && settings_log() >= LOG_NOTICE)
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
        Plan *plan = program.count ? live_plan(live, *api, &program, hip, &probe) : NULL;
        if (plan && plan->applies) {
            announce(plan, &program, &probe, recorder);
            apply(live, plan, *api);
        }
        plan_free(plan);
        program.rocblas = (Rocblas){0}; /* it is the backend's */
        program_free(&program);
    }
}
