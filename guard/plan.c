#include "guard/plan.h"

#include "guard/relay.h"

#include <stdlib.h>

Plan *plan_new(ApiId api, const Driver *driver)
{
    Plan *plan = calloc(1, sizeof *plan);
    if (plan) {
        plan->api = api;
        plan->listing.machine.driver = *driver;
        plan->choice.visible = &plan->listing.machine;
    }
    return plan;
}

static void clear_lists(Choice *choice)
{
    EACH (assignment, choice->assignments, ASSIGN_COUNT)
        text_free(assignment);
}

void plan_free(Plan *plan)
{
    if (plan)
        clear_lists(&plan->choice);
    free(plan);
}

void plan_survey(Plan *plan, const Root *root)
{
    const ApiHost *host = api_host(plan->api);
    Machine *machine = &plan->listing.machine;
    host->survey(root, &machine->driver, &plan->installed);
    if (host->predict && !plan->installed.problem[0])
        host->predict(&plan->installed.machine, machine);
}

static bool may_hide_for(const Plan *plan, const Program *program, Part part)
{
    const bool present = part == PART_CODE ? program_has_code(program, plan->api)
                                           : program->kernels.targets.length > 0;
    return present && demand_may_hide(&plan->demand, program, part);
}

bool plan_may_hide(const Plan *plan, const Program *program)
{
    return !plan->listing.machine.driver.is_stub &&
           (may_hide_for(plan, program, PART_CODE) || may_hide_for(plan, program, PART_KERNELS));
}

static bool would_hide(const Plan *plan, const Program *program, const Gpu *gpu)
{
    const Driver *driver = &plan->listing.machine.driver;
    return (may_hide_for(plan, program, PART_CODE) &&
            program_judge(program, gpu, driver, NULL).verdict == VERDICT_INCOMPATIBLE) ||
           (may_hide_for(plan, program, PART_KERNELS) &&
            program_kernel_coverage(program, gpu) >= COVERAGE_FAMILY);
}

bool plan_wants_probe(const Plan *plan, const Program *program)
{
    const Machine *candidates =
        api_host(plan->api)->predict ? &plan->listing.machine : &plan->installed.machine;
    bool doubt = plan->installed.opaque;
    EACH (gpu, candidates->gpus, candidates->count)
        doubt = doubt || would_hide(plan, program, gpu);
    return doubt && plan_may_hide(plan, program);
}

/* A server starts its runners with many different lists of the same few GPUs. */
static bool known_to_pass(Plan *plan, const Program *program, Probe *probe)
{
    const char *value = getenv(api_of(plan->api)->device_variable);
    Mask *list = &plan->choice.entries;
    if (!value || !mask_split(value, list))
        return false;
    for (size_t i = 0; i < list->count && !string_equal(list->entries[i], "-1"); i++) {
        Gpu gpu;
        if (!probe_recall(probe, list->entries[i], &gpu) || would_hide(plan, program, &gpu))
            return false;
    }
    return true;
}

static bool list(Plan *plan, Probe *probe, Listing *listing)
{
    const ApiHost *host = api_host(plan->api);
    return probe_list(probe, listing) &&
           (!host->complete || host->complete(&plan->installed, &listing->machine));
}

/* A version from the library's name is more exact than the one that it reports. */
static bool take_listing(Plan *plan, Probe *probe)
{
    Listing *listing = malloc(sizeof *listing);
    const bool listed = listing && list(plan, probe, listing);
    if (listed) {
        const Driver driver = plan->listing.machine.driver;
        plan->listing.result = listing->result;
        machine_copy(&listing->machine, &plan->listing.machine);
        if (driver.level && driver.version[0])
            plan->listing.machine.driver = driver;
    }
    free(listing);
    return listed;
}

void plan_withdraw(Plan *plan, Action reason)
{
    for (size_t i = 0; i < plan->listing.machine.count; i++) {
        plan->choice.redirected[i] = false;
        if (plan->rulings[i].action == ACTION_HIDE)
            plan->rulings[i].action = reason;
    }
    plan->choice.applies = false;
}

/* Fills in `order` and `applies`. False when the user's variables are right as they are. */
static bool arrange(Plan *plan)
{
    Choice *choice = &plan->choice;
    const size_t count = plan->listing.machine.count;
    choice->applies = false;
    for (size_t i = 0; i < count; i++)
        choice->applies |= plan->rulings[i].action == ACTION_HIDE || choice->redirected[i];
    bool dropped[GPU_MAX] = {0};
    for (size_t i = 0; i < count; i++) {
        const Ruling *ruling = &plan->rulings[i];
        dropped[i] = !choice->redirected[i] &&
                     (choice->applies ? ruling->action == ACTION_HIDE : ruling_rejects(ruling));
    }
    choice->order = mask_order(dropped, count);
    return choice->applies || choice->order.count < count;
}

static bool write_lists(Plan *plan)
{
    clear_lists(&plan->choice);
    if (!arrange(plan) || api_host(plan->api)->write_lists(&plan->installed.machine, &plan->choice))
        return true;
    clear_lists(&plan->choice);
    return false;
}

void plan_abandon(Plan *plan, const Program *program)
{
    plan_withdraw(plan, ACTION_KEEP_MASK);
    clear_lists(&plan->choice);
    relay_retract(plan, program);
    if (api_host(plan->api)->spell(&plan->installed.machine, &plan->choice))
        write_lists(plan);
}

static bool driver_agrees(Plan *plan, Probe *probe)
{
    Listing *shown = malloc(sizeof *shown);
    probe_stop(probe);
    for (size_t i = 0; i < ASSIGN_COUNT; i++)
        probe->overrides[i] = plan->choice.assignments[i].data;
    const bool agrees = shown && list(plan, probe, shown) && plan_matches(plan, &shown->machine);
    probe_stop(probe);
    memset(probe->overrides, 0, sizeof probe->overrides);
    free(shown);
    return agrees;
}

static bool tables_reject_any(const Plan *plan)
{
    EACH (ruling, plan->rulings, plan->listing.machine.count)
        if (ruling->action != ACTION_NONE)
            return true;
    return false;
}

static bool choose(Plan *plan, const Program *program, Probe *probe)
{
    const ApiHost *host = api_host(plan->api);
    if (!host->spell(&plan->installed.machine, &plan->choice))
        return false;
    if (probe)
        relay_redirect(plan, program);
    if (!write_lists(plan))
        return false;
    if (probe && plan->choice.applies && host->verifies_lists && !driver_agrees(plan, probe))
        return false;
    return relay_record(plan, program);
}

static void conclude(Plan *plan, const Program *program, Probe *probe)
{
    const Machine *machine = &plan->listing.machine;
    const Hearing hearing = {program, machine, &plan->demand, probe ? probe_ask : NULL, probe};
    for (size_t i = 0; i < machine->count; i++)
        plan->rulings[i] = rule_on(&hearing, &machine->gpus[i]);
    if (tables_reject_any(plan) && !choose(plan, program, probe))
        plan_abandon(plan, program);
}

void plan_make(Plan *plan, const Program *program, Probe *probe)
{
    const bool asks =
        probe && !plan->installed.problem[0] &&
        (probe->is_live || api_host(plan->api)->predict || !known_to_pass(plan, program, probe));
    if (asks) {
        probe->kernels = &program->kernels;
        plan->listed = take_listing(plan, probe);
    }
    conclude(plan, program, plan->listed ? probe : NULL);
    if (asks)
        probe_stop(probe);
}

void plan_advise(Plan *plan, const Program *program, const Machine *shown)
{
    plan_withdraw(plan, ACTION_KEEP_MASK);
    clear_lists(&plan->choice);
    machine_copy(shown, &plan->listing.machine);
    conclude(plan, program, NULL);
}

bool plan_matches(const Plan *plan, const Machine *shown)
{
    const Choice *choice = &plan->choice;
    const Machine *listed = &plan->listing.machine;
    bool same = shown->count == (choice->applies ? choice->order.count : listed->count);
    for (size_t i = 0; same && i < shown->count; i++)
        same = gpu_same(&shown->gpus[i],
                        choice->applies ? choice_gpu_at(choice, i) : &listed->gpus[i]);
    return same;
}
