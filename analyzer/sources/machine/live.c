#include "analyzer/launch/launch.h"
#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/loader.h"

#include <stdlib.h>

static void write_to_sink(const Recorder *recorder, const Text *line)
{
    sink_send(recorder->context, json_loads(line->data, 0, NULL));
}

static void write_to_file(const Recorder *recorder, const Text *line)
{
    fputs(line->data, recorder->context);
}

static void keep_event(const Recorder *recorder, const Text *line)
{
    *(json_t **)recorder->context = json_loads(line->data, 0, NULL);
}

Recorder recorder_to_sink(const Sink *sink)
{
    return (Recorder){write_to_sink, (void *)sink};
}

Recorder recorder_to_file(FILE *file)
{
    return (Recorder){write_to_file, file};
}

bool live_open(LiveMachine **live)
{
    char *shim = launch_find("libgpuguard.so");
    if (!shim)
        return false;
    *live = must(calloc(1, sizeof **live));
    (*live)->shim = shim;
    (*live)->libcuda = loader_find("libcuda.so.1");
    record_host(&(Recorder){keep_event, &(*live)->host});
    return true;
}

void live_close(LiveMachine *live)
{
    free(live->shim);
    free(live->libcuda);
    json_decref(live->host);
    free(live);
}

Plan *live_plan(LiveMachine *live, ApiId api, const Program *program, const char *hip, Probe *probe)
{
    Plan *plan = must(plan_new());
    *probe = (Probe){.api = api,
                     .loader = loader_path(),
                     .shim = live->shim,
                     .is_live = true,
                     .driver = api == API_HIP ? hip : live->libcuda};
    if (api == API_CUDA) {
        if (live->libcuda)
            plan_nvidia(plan, program, probe);
        return plan;
    }
    Driver *driver = &plan->listing.machine.driver;
    char *real = hip ? realpath(hip, NULL) : NULL;
    path_version(real ? real : "", driver->version, sizeof driver->version);
    driver->level = level_parse(driver->version);
    free(real);
    if (topology_read(driver->level, &live->topology) && !live->topology.problem[0])
        plan_amd(plan, program, &live->topology.machine, hip ? probe : NULL);
    return plan;
}
