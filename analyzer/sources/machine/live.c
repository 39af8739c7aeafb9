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
    for (ApiId api = 0; api < API_COUNT; api++)
        if (api_of(api)->system_driver[0])
            (*live)->drivers[api] = loader_find(api_of(api)->system_driver);
    host_examine(&root_live, &(*live)->host);
    return true;
}

void live_close(LiveMachine *live)
{
    free(live->shim);
    EACH (driver, live->drivers, API_COUNT)
        free(*driver);
    free(live);
}

Plan *live_plan(const LiveMachine *live, ApiId api, const Program *program, const char *own_driver,
                Probe *probe)
{
    Driver driver = {0};
    char *real = own_driver ? realpath(own_driver, NULL) : NULL;
    driver_from_path(real ? real : "", &driver);
    free(real);
    *probe = (Probe){.api = api,
                     .loader = loader_path(),
                     .shim = live->shim,
                     .is_live = true,
                     .driver = own_driver ? own_driver : live->drivers[api]};
    Plan *plan = must(plan_new(api, &driver));
    plan->demand.declared[PART_CODE] = plan->demand.declared[PART_KERNELS] = true;
    plan->choice.before_start = true;
    plan_survey(plan, &root_live);
    const Installed *installed = &plan->installed;
    const bool has_gpus = installed->opaque || installed->machine.count || installed->skipped;
    plan_make(plan, program, probe->driver && has_gpus ? probe : NULL);
    return plan;
}
