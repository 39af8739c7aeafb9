#include "guard/plan.h"

#include <stdlib.h>

static const char variable[] = "CUDA_VISIBLE_DEVICES";

/* ollama starts runners with many different lists of the same few GPUs. */
static bool known_to_pass(Plan *plan, const Program *program, Probe *probe)
{
    const char *value = getenv(variable);
    if (!value || !mask_split(value, &plan->devices))
        return false;
    for (size_t i = 0; i < plan->devices.count; i++) {
        Gpu gpu;
        if (!probe_recall(probe, plan->devices.entries[i], &gpu) ||
            program_judge(program, &gpu, &plan->listing.machine.driver, NULL).verdict ==
                VERDICT_INCOMPATIBLE)
            return false;
    }
    return true;
}

static void finish(Plan *plan, const Program *program)
{
    if (!mask_of(getenv(variable), plan->listing.machine.count, &plan->devices)) {
        plan_abandon(plan, program);
        return;
    }
    if (!plan_arrange(plan, program))
        return;
    for (size_t at = 0; at < plan->order.count; at++)
        mask_respell(&plan->devices, &plan->order, at, plan_gpu_at(plan, at)->uuid);
    Text *assignment = &plan->assignments[PLAN_ASSIGN_DEVICES];
    text_add(assignment, "%s=", variable);
    mask_write(&plan->devices, &plan->order, assignment);
    if (assignment->failed)
        plan_abandon(plan, program);
}

void plan_nvidia(Plan *plan, const Program *program, Probe *probe)
{
    if (!probe->is_live && known_to_pass(plan, program, probe))
        return;
    const Driver driver = plan->listing.machine.driver;
    plan->listed = probe_list(probe, &plan->listing);
    if (plan->listed) {
        plan_rule(plan, program, probe);
        finish(plan, program);
    } else {
        plan->listing.machine.count = 0;
        plan->listing.machine.driver = driver;
    }
    probe_stop(probe);
}

void plan_nvidia_advice(Plan *plan, const Program *program, Probe *probe)
{
    plan->too_late = true;
    plan_rule(plan, program, probe);
    plan_withdraw(plan, ACTION_KEEP_UNCONFIRMED);
    finish(plan, program);
    if (probe)
        probe_stop(probe);
}
