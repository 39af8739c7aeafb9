/* The guard around hsa_init, which is how HIP starts: real programs never call hipInit. */
#include "core/hip/topology.h"
#include "shim/announce.h"
#include "shim/call.h"
#include "shim/crash.h"
#include "shim/environment.h"
#include "shim/hip.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/lookup.h"
#include "shim/modules.h"
#include "shim/trace.h"

#include <stdlib.h>
#include <string.h>

enum { CALLS_TRACED = 8 };

static struct {
    Plan *plan; /* hsa_init counts references, and any of its calls may be HIP's */
    Machine *_Atomic visible;
    _Atomic int calls;
    _Atomic bool saw_hip;
} state;

/* Gathered before the lock is taken, since it needs the dynamic loader. */
typedef struct {
    Program program;
    HostProbe host;
    Text hip, rocr;
    Driver driver;
    Topology *topology;
} Attempt;

const Machine *hip_machine(void)
{
    return state.visible;
}

const Gpu *hip_current_gpu(const Site *site)
{
    HipResult (*get_device)(int *) = lookup_beside(site->real, "hipGetDevice");
    int device = -1;
    if (!get_device || get_device(&device) != HIP_OK)
        return NULL;
    const Machine *machine = state.visible;
    return machine && device >= 0 && (size_t)device < machine->count ? &machine->gpus[device]
                                                                     : NULL;
}

static void prepare(const Site *site, Attempt *attempt)
{
    Module module;
    if ((module_at(site->caller, &module) &&
         string_starts(path_name(module.name), "libamdhip64")) ||
        module_named("libamdhip64", &module))
        module_path(&module, &attempt->hip);
    if (module_named("libhsa-runtime64", &module))
        module_path(&module, &attempt->rocr);
    /* Asking HIP for its version would initialise it. */
    path_version(text_string(&attempt->hip), attempt->driver.version,
                 sizeof attempt->driver.version);
    attempt->driver.level = level_parse(attempt->driver.version);

    crash_arm();
    inventory_take(&attempt->program);
    if (module_named("librocblas", &module))
        rocblas_locate(module.name, getenv("ROCBLAS_TENSILE_LIBPATH"), &attempt->program.rocblas);
    host_probe_open(&attempt->host, API_HIP, text_string(&attempt->hip));
    attempt->host.probe.rocr = text_string(&attempt->rocr);
    attempt->topology = calloc(1, sizeof *attempt->topology);
}

static Machine *visible_under(const Plan *plan)
{
    Machine *visible = calloc(1, sizeof *visible);
    if (!visible)
        return NULL;
    const Machine *listed = &plan->listing.machine;
    visible->driver = listed->driver;
    visible->count = plan->applies ? plan->order.count : listed->count;
    for (size_t at = 0; at < visible->count; at++) {
        visible->gpus[at] = plan->applies ? *plan_gpu_at(plan, at) : listed->gpus[at];
        visible->gpus[at].index = (int)(plan->applies ? plan->order.from[at] : at);
    }
    return visible;
}

static void make_plan(Attempt *attempt)
{
    Plan *plan = attempt->topology ? plan_new() : NULL;
    if (!plan)
        return;
    const bool has_topology = topology_read(attempt->driver.level, attempt->topology);
    plan->listing.machine.driver = attempt->driver;
    if (has_topology && !attempt->topology->problem[0])
        plan_amd(plan, &attempt->program, &attempt->topology->machine,
                 host_mode() == MODE_GUARD && attempt->hip.length ? &attempt->host.probe : NULL);
    const Text *ordinals = &plan->assignments[PLAN_ASSIGN_ORDINALS];
    if (plan->applies && ordinals->length && !environment_can_overwrite(ordinals->data))
        plan_abandon(plan, &attempt->program);

    announce_driver(API_HIP, text_string(&attempt->hip), &plan->listing.machine.driver);
    record_rocm(&trace_recorder, text_string(&attempt->rocr), attempt->topology,
                &attempt->program.rocblas);
    announce_plan(plan, &attempt->program, &attempt->host.probe);
    /* ROCr can start without a GPU, and leave the failure to HIP. */
    if (!plan->listing.machine.count)
        announce_init_failure(API_HIP, HIP_NO_DEVICE);
    state.plan = plan;
    state.visible = visible_under(plan);
}

static int call_runtime(const Site *site)
{
    const Plan *plan = state.plan;
    const Text *devices = plan && plan->applies ? &plan->assignments[PLAN_ASSIGN_DEVICES] : NULL;
    const Text *ordinals = plan && plan->applies ? &plan->assignments[PLAN_ASSIGN_ORDINALS] : NULL;
    if (ordinals && ordinals->length)
        environment_overwrite(ordinals->data);
    const bool masked = devices && devices->length && environment_push(devices->data);
    const bool traced = state.calls++ < CALLS_TRACED;
    Call call = traced ? call_enter_plain(site) : (Call){0};
    const int result = REAL(hsa_init, site)();
    if (masked)
        environment_pop();
    if (traced)
        call_leave_plain(&call, result);
    if (result != HSA_OK)
        announce_init_failure(API_HIP, result);
    return result;
}

static int guard(const Site *site, Attempt *attempt)
{
    if (!environment_lock())
        return REAL(hsa_init, site)();
    environment_disown_recent();
    if (attempt && !state.saw_hip) {
        plan_free(state.plan);
        state.plan = NULL;
        make_plan(attempt);
        state.saw_hip = attempt->hip.length > 0;
    }
    const int result = call_runtime(site);
    environment_unlock();
    return result;
}

int hook_hsa_init(const Site *site)
{
    const Intrusion intrusion = host_enter();
    Attempt attempt = {0};
    Module hip;
    /* ROCr may be started for someone else first. The plan is made again once HIP is there. */
    const bool plans = !state.saw_hip && (!state.visible || module_named("libamdhip64", &hip));
    if (plans)
        prepare(site, &attempt);

    const int result = guard(site, plans ? &attempt : NULL);
    if (plans)
        host_probe_close(&attempt.host);
    program_free(&attempt.program);
    text_free(&attempt.hip);
    text_free(&attempt.rocr);
    free(attempt.topology);
    host_leave(intrusion);
    return result;
}

int hook_hipInit(const Site *site, unsigned flags)
{
    if (state.calls >= CALLS_TRACED)
        return REAL(hipInit, site)(flags);
    state.calls++;
    Call call = call_enter_plain(site);
    return call_leave_plain(&call, REAL(hipInit, site)(flags));
}
