/* The plan for AMD. ROCr filters first, and HIP's list counts among what is left. When HIP has a
 * list, that is the one to narrow, since a shorter ROCr list would change what its entries mean. */
#include "core/hip/visibility.h"
#include "guard/plan.h"

#include <stdlib.h>
#include <string.h>

static const char rocr_variable[] = "ROCR_VISIBLE_DEVICES";

static bool tables_reject_any(const Program *program, const Machine *machine, const Driver *driver)
{
    EACH (gpu, machine->gpus, machine->count)
        if (program_judge(program, gpu, driver, NULL).verdict == VERDICT_INCOMPATIBLE ||
            rocblas_coverage(&program->rocblas, gpu) >= COVERAGE_FAMILY)
            return true;
    return false;
}

/* The position of the one GPU at this address among `order`, or order->count. */
static size_t locate(const Machine *all, const Order *order, const char *pci)
{
    size_t found = order->count;
    for (size_t i = 0; i < order->count; i++)
        if (string_equal(all->gpus[order->from[i]].pci, pci)) {
            if (found < order->count)
                return order->count;
            found = i;
        }
    return found;
}

/* The runtime says which GPUs it shows and as what target. The topology adds the rest. */
static bool list(Probe *probe, const Machine *all, Listing *listing)
{
    const Order every = rocr_select(all, NULL);
    if (!probe_list(probe, listing))
        return false;
    EACH (shown, listing->machine.gpus, listing->machine.count) {
        const size_t at = locate(all, &every, shown->pci);
        if (at == every.count)
            return false;
        Gpu gpu = all->gpus[at];
        gpu.index = shown->index;
        STRING_SET(gpu.target, shown->target);
        *shown = gpu;
    }
    return true;
}

/* Fills `rocr` with ROCr's whole list, and gives each visible GPU its entry and its place there. */
static bool read_rocr_list(Plan *plan, const Machine *all, Mask *rocr, size_t *places)
{
    const Order selected = rocr_select(all, getenv(rocr_variable));
    const Machine *visible = &plan->listing.machine;
    if (!mask_of(getenv(rocr_variable), selected.count, rocr))
        return false;
    plan->devices.count = visible->count;
    for (size_t i = 0; i < visible->count; i++) {
        if ((places[i] = locate(all, &selected, visible->gpus[i].pci)) == selected.count)
            return false;
        STRING_SET(plan->devices.entries[i], rocr->entries[places[i]]);
    }
    return true;
}

/* HIP skips an entry that it has met before. It copies a quoted list, which puts it out of reach.
 */
static bool read_hip_list(const char *value, size_t count, Mask *mask)
{
    if (*value == '"' || !mask_split(value, mask))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < mask->count; i++) {
        bool repeated = false;
        for (size_t j = 0; j < kept; j++)
            repeated |= string_equal(mask->entries[j], mask->entries[i]);
        if (!repeated)
            memmove(mask->entries[kept++], mask->entries[i], ENTRY_MAX);
    }
    return kept >= count;
}

static void assign(Plan *plan, PlanAssignment which, const char *variable, const Mask *mask,
                   const Order *order)
{
    text_add(&plan->assignments[which], "%s=", variable);
    mask_write(mask, order, &plan->assignments[which]);
}

static bool write_lists(Plan *plan, Mask *mask, const size_t *places)
{
    const size_t count = plan->listing.machine.count;
    const char *hip_variable = hip_list_variable();
    if (!hip_variable) {
        assign(plan, PLAN_ASSIGN_DEVICES, rocr_variable, &plan->devices, &plan->order);
        return true;
    }
    bool redirected = false;
    for (size_t i = 0; i < count; i++) {
        redirected |= plan->redirected[i];
        STRING_SET(mask->entries[places[i]], plan->devices.entries[i]);
    }
    const Order whole = mask_order((const bool[GPU_MAX]){0}, mask->count);
    if (redirected)
        assign(plan, PLAN_ASSIGN_DEVICES, rocr_variable, mask, &whole);
    const char *value = getenv(hip_variable);
    if (!value || !read_hip_list(value, count, mask))
        return false;
    /* Advice must not name the variable that NVIDIA's GPUs obey too. */
    Text *assignment = &plan->assignments[PLAN_ASSIGN_ORDINALS];
    assign(plan, PLAN_ASSIGN_ORDINALS, plan->applies ? hip_variable : "HIP_VISIBLE_DEVICES", mask,
           &plan->order);
    /* It is written over the old value, where "-1" may not fit. Any invalid entry shows none. */
    if (plan->applies && !plan->order.count && strlen(value) == 1 && !assignment->failed)
        assignment->data[--assignment->length] = '\0';
    return true;
}

static bool runtime_agrees(const Plan *plan, const Machine *all, Probe *probe)
{
    if (!probe)
        return false;
    Listing *shown = malloc(sizeof *shown);
    probe_stop(probe);
    for (size_t i = 0; i < PLAN_ASSIGN_COUNT; i++)
        probe->overrides[i] = plan->assignments[i].data;
    const bool agrees = shown && list(probe, all, shown) && plan_matches(plan, &shown->machine);
    probe_stop(probe);
    memset(probe->overrides, 0, sizeof probe->overrides);
    free(shown);
    return agrees;
}

void plan_amd(Plan *plan, const Program *program, const Machine *all, Probe *probe)
{
    Machine *machine = &plan->listing.machine;
    const Driver driver = machine->driver;
    plan->listed = probe && (probe->is_live || tables_reject_any(program, all, &driver)) &&
                   list(probe, all, &plan->listing);
    if (driver.level || !plan->listed)
        machine->driver = driver;
    if (!plan->listed)
        hip_visible(all, machine);
    plan_rule(plan, program, probe);
    if (!plan->listed)
        plan_withdraw(plan, ACTION_KEEP_UNCONFIRMED);

    Mask *mask = malloc(sizeof *mask);
    size_t places[GPU_MAX] = {0};
    plan->too_late = !plan->listed;
    if (!mask || !read_rocr_list(plan, all, mask, places) ||
        (plan_arrange(plan, program) && !(write_lists(plan, mask, places) &&
                                          (!plan->applies || runtime_agrees(plan, all, probe)))))
        plan_abandon(plan, program);
    free(mask);
    if (probe)
        probe_stop(probe);
}
