#include "analyzer/engine/events/code_json.h"
#include "analyzer/launch/launch.h"
#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/loader.h"
#include "core/encode.h"
#include "guard/process.h"

#include <stdlib.h>
#include <unistd.h>

static void stamp(Event *event)
{
    event->from = FROM_MACHINE;
    event->t = clock_unix_us();
    event->tid = getpid();
}

static void write_to_sink(const Recorder *recorder, Event *event)
{
    stamp(event);
    sink_send(recorder->context, event_to_json(event));
}

static void write_to_file(const Recorder *recorder, Event *event)
{
    Text line = {0};
    stamp(event);
    event_line(event, &line);
    fputs(text_string(&line), recorder->context);
    text_free(&line);
}

static void keep_event(const Recorder *recorder, Event *event)
{
    *(json_t **)recorder->context = event_to_json(event);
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
    record_host(&(Recorder){keep_event, &(*live)->host}, &root_live);
    return true;
}

void live_close(LiveMachine *live)
{
    free(live->shim);
    free(live->libcuda);
    json_decref(live->host);
    free(live);
}

Plan *live_plan(LiveMachine *live, ApiId api, const Program *program, const char *hip,
                bool before_start, Probe *probe)
{
    Driver driver = {0};
    char *real = api == API_HIP && hip ? realpath(hip, NULL) : NULL;
    path_version(real ? real : "", driver.version, sizeof driver.version);
    driver.level = level_parse(driver.version);
    free(real);
    *probe = (Probe){.api = api,
                     .loader = loader_path(),
                     .shim = live->shim,
                     .is_live = true,
                     .driver = api == API_HIP ? hip : live->libcuda};
    Plan *plan = must(plan_new(api, &driver));
    plan->demand.declared[PART_CODE] = plan->demand.declared[PART_KERNELS] = true;
    plan->choice.before_start = before_start;
    plan_survey(plan, &root_live);
    const bool has_gpus =
        plan->installed.opaque || plan->installed.machine.count || plan->installed.skipped;
    plan_make(plan, program, probe->driver && has_gpus ? probe : NULL);
    return plan;
}
