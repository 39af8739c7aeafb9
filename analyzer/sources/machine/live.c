#include "analyzer/launch/launch.h"
#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/loader.h"

#include <stdlib.h>

bool live_open(LiveMachine **live)
{
    char *shim = launch_find("libgpuguard.so");
    if (!shim)
        return false;
    *live = must(calloc(1, sizeof **live));
    (*live)->shim = shim;
    (*live)->libcuda = loader_find("libcuda.so.1");
    host_examine(&root_live, &(*live)->host);
    return true;
}

void live_close(LiveMachine *live)
{
    free(live->shim);
    free(live->libcuda);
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
