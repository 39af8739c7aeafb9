/* What happens around hsa_init, which is how HIP starts: real programs never call hipInit. */
#include "shim/hooks/start.h"

#include "shim/hip/environment.h"
#include "shim/hip/hip.h"
#include "shim/hooks/call.h"
#include "shim/host/host.h"
#include "shim/host/paths.h"
#include "shim/trace/announce.h"
#include "shim/trace/trace.h"

#include <stdlib.h>

enum { CALLS_TRACED = 8 };

static struct {
    Lock lock;
    Plan *plan; /* hsa_init counts references, and any of its calls may be HIP's */
    _Atomic int calls;
    _Atomic bool saw_hip;
} state;

static void prepare(Start *start)
{
    Module module;
    if ((module_at(start->site->caller, &module) &&
         library_is_among(hip_api.driver_library, path_name(module.name))) ||
        module_named(hip_api.driver_library, &module))
        module_path(&module, &start->driver_path);
    if (module_named("libhsa-runtime64", &module))
        module_path(&module, &start->companion);
    /* Asking HIP for its version would initialise it. */
    driver_from_path(text_string(&start->driver_path), &start->driver);
    start_open(start, true);
}

static void publish(const Plan *plan)
{
    Machine *visible = calloc(1, sizeof *visible);
    if (!visible)
        return;
    const Choice *choice = &plan->choice;
    machine_copy(&plan->listing.machine, visible);
    for (size_t at = 0; choice->applies && at < choice->order.count; at++) {
        visible->gpus[at] = *choice_gpu_at(choice, at);
        visible->gpus[at].index = choice->order.from[at];
    }
    if (choice->applies)
        visible->count = choice->order.count;
    visible_set(API_HIP, visible);
}

static Plan *make_plan(Start *start)
{
    Plan *plan = start_plan(start);
    if (!plan)
        return NULL;
    const Text *ordinals = &plan->choice.assignments[ASSIGN_ORDINALS];
    if (plan->choice.applies && ordinals->length && !environment_can_overwrite(ordinals->data))
        plan_abandon(plan, &start->program);

    announce_driver(API_HIP, text_string(&start->driver_path), &plan->listing.machine.driver);
    record_stack(&trace_recorder, &root_live, plan, &start->program,
                 text_string(&start->companion));
    start_record(start, plan);
    /* ROCr can start without a GPU, and leave the failure to HIP. */
    if (!plan->listing.machine.count)
        announce_host();
    return plan;
}

/* `start` is NULL unless the plan is a new one. */
static int call_runtime(const Site *site, const Start *start)
{
    Plan *plan = state.plan;
    const bool traced = state.calls++ < CALLS_TRACED;
    Call call = traced ? call_enter_plain(site, NULL) : (Call){0};
    start_mask(plan);
    const int result = REAL(hsa_init, site)();
    const bool obeyed = start_unmask(plan);
    if (traced)
        call_leave_plain(&call, result);
    if (result != HSA_OK)
        announce_host();
    if (!start || !plan)
        return result;

    /* ROCr reads its list only in the first call, which may have been someone else's. */
    if (!obeyed && result == HSA_OK) {
        plan_abandon(plan, &start->program);
        start_record(start, plan);
    }
    const Text *ordinals = &plan->choice.assignments[ASSIGN_ORDINALS];
    if (plan->choice.applies && ordinals->length)
        environment_overwrite(ordinals->data);
    start_announce(start, plan);
    publish(plan);
    return result;
}

static int start_runtime(const Site *site, Start *start)
{
    if (!lock_take(&state.lock))
        return REAL(hsa_init, site)();
    const bool plans = start && !state.saw_hip;
    if (plans) {
        plan_free(state.plan);
        state.plan = make_plan(start);
        state.saw_hip = start->driver_path.length > 0;
    }
    const int result = call_runtime(site, plans ? start : NULL);
    lock_release(&state.lock);
    return result;
}

int hook_hsa_init(const Site *site)
{
    const Intrusion intrusion = host_enter();
    Start start = {.site = site};
    Module hip;
    /* ROCr may be started for someone else first. The plan is made again once HIP is there. */
    const bool plans =
        !state.saw_hip && (!visible_machine(API_HIP) || module_named(hip_api.driver_library, &hip));
    if (plans)
        prepare(&start);
    const int result = start_runtime(site, plans ? &start : NULL);
    start_close(&start);
    host_leave(intrusion);
    return result;
}

int hook_hipInit(const Site *site, unsigned flags)
{
    if (state.calls >= CALLS_TRACED)
        return REAL(hipInit, site)(flags);
    state.calls++;
    Call call = call_enter_plain(site, NULL);
    return call_leave_plain(&call, REAL(hipInit, site)(flags));
}
