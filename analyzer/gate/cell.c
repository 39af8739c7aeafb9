/* One build on one GPU under one driver. The rules that diagnose a trace decide it, from a process
 * that never ran. */
#include "analyzer/engine/apis/lore.h"
#include "analyzer/engine/findings/inquire.h"
#include "analyzer/gate/gate.h"

#include <stdlib.h>
#include <string.h>

/* A backend that bundles its driver uses that, whatever the machine has. */
static Driver backend_driver(const Backend *backend, const Driver *asked)
{
    Driver bundled = {0};
    if (backend->driver_is_bundled)
        path_version(backend->driver, bundled.version, sizeof bundled.version);
    bundled.level = level_parse(bundled.version);
    return bundled.level ? bundled : *asked;
}

Findings backend_findings(const Backend *backend, const Gpu *gpu, const Driver *driver)
{
    GpuRecord record = {.gpu = *gpu};
    Process process = {.from = FROM_MACHINE,
                       .imagined = true,
                       .gpus = &record,
                       .gpu_count = 1,
                       .program = backend->program};
    process.stacks[gpu->api].driver = backend_driver(backend, driver);
    process.runtime.level = backend->runtime;
    STRING_FORMAT(process.runtime.version, "%d", LEVEL_MAJOR(backend->runtime));
    return inquire(&process);
}

static void keep_graver(Outcome *kept, Outcome *other)
{
    if (!outcome_is_graver(other, kept))
        return;
    text_free(&kept->reason);
    *kept = *other;
    other->reason = (Text){0};
}

/* The gravest outcome that lies with the backend. One that lies with the machine goes there. */
static Outcome judge_backend(const Backend *backend, const Gpu *gpu, const Driver *driver,
                             Outcome *machine)
{
    Outcome outcome = {.verdict = VERDICT_NATIVE};
    Findings found = backend_findings(backend, gpu, driver);
    EACH (finding, found.items, found.count)
        keep_graver(finding->outcome.obstacle == OBSTACLE_MACHINE ? machine : &outcome,
                    &finding->outcome);
    findings_free(&found);
    return outcome;
}

static bool is_past_table(const Gpu *gpu, const Driver *driver)
{
    const DriverLore *drivers = lore_of(gpu->api)->drivers;
    return drivers->is_past_tables && drivers->is_past_tables(driver);
}

Cell cell_judge(const Backends *backends, const Gpu *gpu, const Driver *driver)
{
    Cell cell = {.gpu = *gpu, .driver = *driver, .verdict = VERDICT_INCOMPATIBLE};
    Outcome machine = {0};
    Text reason = {0};
    EACH (backend, backends->items, backends->count) {
        if (backend->api != gpu->api)
            continue;
        Outcome outcome = judge_backend(backend, gpu, driver, &machine);
        if (outcome.verdict == VERDICT_INCOMPATIBLE && is_past_table(gpu, driver)) {
            Outcome ideal = judge_backend(backend, gpu, &(Driver){0}, &machine);
            outcome.verdict =
                ideal.verdict == VERDICT_INCOMPATIBLE ? outcome.verdict : VERDICT_UNKNOWN;
            text_free(&ideal.reason);
        }
        const bool all_fail =
            outcome.verdict == VERDICT_INCOMPATIBLE && cell.verdict == VERDICT_INCOMPATIBLE;
        if (outcome.verdict < cell.verdict)
            text_free(&reason);
        if (outcome.verdict < cell.verdict || all_fail) {
            text_separate(&reason, "; ");
            if (all_fail && backends->count > 1 && backend->folder[0])
                text_add(&reason, "%s: ", backend_name(backend));
            text_add(&reason, "%s", text_string(&outcome.reason));
            cell.verdict = outcome.verdict;
            cell.backend = all_fail && cell.backend ? cell.backend : backend;
        }
        text_free(&outcome.reason);
    }
    if (!cell.backend) {
        text_add(&reason, "it has no code for %s GPUs", api_of(gpu->api)->vendor_name);
    } else if (machine.verdict > cell.verdict) {
        cell.verdict = machine.verdict;
        text_free(&reason);
        text_add(&reason, "%s", text_string(&machine.reason));
    }
    text_free(&machine.reason);
    cell.reason = string_new("%s", text_string(&reason));
    text_free(&reason);
    return cell;
}

char *cell_gpu_label(const Gpu *gpu)
{
    const GpuLore *gpus = lore_of(gpu->api)->gpus;
    const char *family = gpus->family ? gpus->family(gpu) : NULL;
    if (gpu->name[0])
        return string_new("%s (%s)", gpu->name, gpu->target);
    return family ? string_new("%s (%s)", gpu->target, family) : string_new("%s", gpu->target);
}

char *driver_label(ApiId api, const Driver *driver)
{
    return driver->level ? lore_of(api)->drivers->label(driver) : string_new("any");
}

char *cell_remark(const Gate *gate, const Cell *cell)
{
    Text remark = {0};
    if (cell->verdict != VERDICT_INCOMPATIBLE && gate->backends.count > 1 && cell->backend &&
        cell->backend->folder[0])
        text_add(&remark, "through %s", backend_name(cell->backend));
    if (*cell->reason) {
        text_separate(&remark, "; ");
        text_add(&remark, "%s", cell->reason);
    }
    char *result = string_new("%s", text_string(&remark));
    text_free(&remark);
    return result;
}
