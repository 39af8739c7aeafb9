#include "guard/plan.h"

#include "guard/ollama.h"

#include <stdlib.h>

void plan_rule(Plan *plan, const Program *program, Probe *probe)
{
    const Machine *machine = &plan->listing.machine;
    if (probe)
        probe->rocblas = &program->rocblas;
    for (size_t i = 0; i < machine->count; i++)
        plan->rulings[i] =
            guard_rule(program, machine, &machine->gpus[i], probe ? probe_ask : NULL, probe);
}

void plan_withdraw(Plan *plan, Action reason)
{
    for (size_t i = 0; i < plan->listing.machine.count; i++) {
        plan->redirected[i] = false;
        if (plan->rulings[i].action == ACTION_HIDE)
            plan->rulings[i].action = reason;
    }
    plan->applies = false;
}

static bool arrange(Plan *plan)
{
    const size_t count = plan->listing.machine.count;
    plan->applies = false;
    for (size_t i = 0; i < count; i++)
        plan->applies |= plan->rulings[i].action == ACTION_HIDE || plan->redirected[i];
    bool dropped[GPU_MAX] = {0};
    for (size_t i = 0; i < count; i++)
        dropped[i] = !plan->redirected[i] && (plan->applies ? plan->rulings[i].action == ACTION_HIDE
                                                            : ruling_rejects(&plan->rulings[i]));
    plan->order = mask_order(dropped, count);
    return plan->applies || plan->order.count < count;
}

bool plan_arrange(Plan *plan, const Program *program)
{
    ollama_redirect(plan, program);
    const bool changes = arrange(plan);
    if (ollama_record(plan, program))
        return changes;
    plan_withdraw(plan, ACTION_KEEP_MASK);
    return arrange(plan);
}

void plan_abandon(Plan *plan, const Program *program)
{
    plan_withdraw(plan, ACTION_KEEP_MASK);
    EACH (assignment, plan->assignments, PLAN_ASSIGN_COUNT)
        text_free(assignment);
    ollama_retract(plan, program);
}

const Gpu *plan_gpu_at(const Plan *plan, size_t at)
{
    const size_t from = plan->order.from[at];
    return plan->redirected[from] ? &plan->substitutes[from] : &plan->listing.machine.gpus[from];
}

bool plan_matches(const Plan *plan, const Machine *shown)
{
    const Machine *listed = &plan->listing.machine;
    bool same = shown->count == (plan->applies ? plan->order.count : listed->count);
    for (size_t i = 0; same && i < shown->count; i++)
        same = gpu_same(&shown->gpus[i], plan->applies ? plan_gpu_at(plan, i) : &listed->gpus[i]);
    return same;
}

Plan *plan_new(void)
{
    return calloc(1, sizeof(Plan));
}

void plan_free(Plan *plan)
{
    if (!plan)
        return;
    EACH (assignment, plan->assignments, PLAN_ASSIGN_COUNT)
        text_free(assignment);
    free(plan);
}
