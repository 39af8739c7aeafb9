#include "analyzer/gate/gate.h"

#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"
#include "core/hip/tables.h"

#include <stdlib.h>
#include <string.h>

enum { LEVEL_MAX = 64 };

typedef struct {
    Driver items[LEVEL_MAX];
    size_t count;
} Drivers;

/* Every driver in the tables that supports the GPU, oldest first. */
static Drivers known_drivers(const Gpu *gpu)
{
    static const int rocm[] = {LEVEL(5, 2), LEVEL(5, 7), LEVEL(6, 0), LEVEL(6, 1),
                               LEVEL(6, 2), LEVEL(6, 3), LEVEL(6, 4), LEVEL(7, 0)};
    Drivers drivers = {0};
    for (size_t i = 0; i < (gpu->api == API_HIP ? COUNT(rocm) : cuda_release_count); i++) {
        const Driver driver = {.level = gpu->api == API_HIP ? rocm[i] : cuda_releases[i].level};
        if (!driver_lacks_gpu(&driver, gpu))
            drivers.items[drivers.count++] = driver;
    }
    return drivers;
}

static Drivers asked_drivers(const Question *question, ApiId api)
{
    Drivers drivers = {.count = smaller(question->driver_counts[api], LEVEL_MAX)};
    if (drivers.count)
        memcpy(drivers.items, question->drivers[api], drivers.count * sizeof *drivers.items);
    return drivers;
}

/* Native and JIT both run. */
static int standing(Verdict verdict)
{
    return verdict <= VERDICT_JIT ? 2 : verdict != VERDICT_INCOMPATIBLE;
}

/* With no driver asked for: the best that any gives, and the oldest that does as well. */
static Cell judge_any_driver(const Backends *backends, const Gpu *gpu)
{
    const Drivers drivers = known_drivers(gpu);
    Cell best = cell_judge(backends, gpu, &drivers.items[drivers.count - 1]);
    if (best.verdict == VERDICT_INCOMPATIBLE &&
        !driver_lacks_gpu(&(Driver){.level = cuda_newest_level()}, gpu)) {
        free(best.reason);
        best = cell_judge(backends, gpu, &(Driver){0});
    }
    for (size_t i = drivers.count; i && best.verdict != VERDICT_INCOMPATIBLE; i--) {
        Cell older = cell_judge(backends, gpu, &drivers.items[i - 1]);
        free(older.reason);
        if (standing(older.verdict) < standing(best.verdict))
            break;
        if (older.verdict != best.verdict && !*best.reason) {
            free(best.reason);
            best.reason = string_new("compiled at load before driver %d",
                                     cuda_branch_for_level(best.oldest_level));
        }
        best.oldest_level = i > 1 || gpu->api == API_CUDA ? older.driver.level : 0;
    }
    best.driver = (Driver){0};
    return best;
}

static void add_cells(Gate *gate, const Question *question, const Gpu *gpu)
{
    const Drivers drivers = asked_drivers(question, gpu->api);
    for (size_t i = 0; i < drivers.count || !i; i++) {
        Cell cell = drivers.count ? cell_judge(&gate->backends, gpu, &drivers.items[i])
                                  : judge_any_driver(&gate->backends, gpu);
        /* What could not be read may have been anything. */
        if (gate->survey->failed && (cell.verdict <= VERDICT_JIT || !cell.backend)) {
            cell.verdict = VERDICT_UNKNOWN;
            string_replace(&cell.reason, "a file could not be read");
        }
        /* No build serves every architecture, so in the matrix only --fail-on makes a cell fail. */
        cell.fails = cell.verdict >= question->fail_from &&
                     !(gate->is_matrix && cell.verdict == VERDICT_INCOMPATIBLE);
        *LIST_ADD(gate->cells, gate->cell_count) = cell;
    }
}

static void add_losses(Gate *gate, const Question *question, const Backends *baseline,
                       const Gpu *gpu)
{
    const bool asked = question->driver_counts[gpu->api];
    const Drivers drivers = asked ? asked_drivers(question, gpu->api) : known_drivers(gpu);
    Words lost = {0};
    char *reason = NULL;
    bool any_left = false;
    EACH (driver, drivers.items, drivers.count) {
        Cell before = cell_judge(baseline, gpu, driver);
        Cell now = cell_judge(&gate->backends, gpu, driver);
        any_left |= standing(now.verdict) == 2;
        if (standing(now.verdict) < standing(before.verdict)) {
            *LIST_ADD(lost.items, lost.count) = driver_label(gpu->api, driver);
            string_replace(&reason, now.reason);
        }
        free(before.reason);
        free(now.reason);
    }
    Text text = {0};
    const char *noun = gpu->api == API_HIP ? "" : lost.count > 1 ? "drivers " : "driver ";
    if (lost.count && !any_left && !asked)
        text_add(&text, "every driver");
    else if (lost.count > 2 && !asked)
        text_add(&text, "%s%s to %s", noun, lost.items[0], lost.items[lost.count - 1]);
    else
        EACH (label, lost.items, lost.count)
            text_add(&text, "%s%s", label == lost.items ? noun : ", ", *label);
    if (lost.count)
        *LIST_ADD(gate->losses, gate->loss_count) = (Loss){*gpu, text.data, reason};
    words_free(&lost);
}

/* The rules that diagnose a trace give the cell's findings too, from a process that never ran. */
static void explain_cell(Gate *gate, const Cell *cell)
{
    GpuRecord record = {.gpu = cell->gpu};
    Process process = {.gpus = &record, .gpu_count = 1};
    Findings found = {0};
    if (cell->backend) {
        process.program = cell->backend->program;
        process.stacks[cell->gpu.api].driver = backend_driver(cell->backend, &cell->driver);
        process.runtime.level = cell->backend->runtime;
        STRING_FORMAT(process.runtime.version, "%d", LEVEL_MAJOR(cell->backend->runtime));
        found = diagnose_process(&process);
    }
    if (!found.count) {
        const char *id = cell->verdict == VERDICT_UNKNOWN ? "compatibility-unknown"
                         : cell->backend                  ? "no-code-for-gpu"
                                                          : "wrong-vendor-build";
        Finding *finding = finding_open(&(Inquiry){&process, cause_find(id), &found},
                                        CONFIDENCE_LIKELY, cell->gpu.target);
        clue_gpu(finding, &process, &record);
        finding_clue(finding, "reason", "%s", cell->reason);
    }
    findings_sort(&found);
    EACH (finding, found.items, found.count) {
        const bool leads = finding == found.items;
        free(finding->backend);
        free(finding->backend_gpu);
        finding->backend = finding->backend_gpu = NULL;
        if (cell->fails && leads)
            finding->severity = SEVERITY_ERROR;
        else if (!cell->fails && finding->severity == SEVERITY_ERROR)
            finding->severity = SEVERITY_WARNING;
    }
    findings_merge(&gate->findings, &found);
}

static void explain_loss(Gate *gate, const Loss *loss)
{
    Finding *finding = finding_open(&(Inquiry){NULL, cause_find("support-lost"), &gate->findings},
                                    CONFIDENCE_LIKELY, "");
    char *label = cell_gpu_label(&loss->gpu);
    char *text = string_new("%s on %s: %s", label, loss->drivers, loss->reason);
    finding_clue_about(finding, "lost", label, text);
    free(label);
    free(text);
}

static bool has_vendor(const Backends *backends, ApiId api)
{
    EACH (backend, backends ? backends->items : NULL, backends ? backends->count : 0)
        if (backend->api == api)
            return true;
    return false;
}

static void examine(Gate *gate, const Question *question, const Backends *baseline, const Gpu *gpu)
{
    if (!gate->is_matrix || has_vendor(&gate->backends, gpu->api))
        add_cells(gate, question, gpu);
    if (baseline && has_vendor(baseline, gpu->api))
        add_losses(gate, question, baseline, gpu);
}

void gate_run(Gate *gate, const Question *question, const Backends *baseline)
{
    gate->is_matrix = !question->gpu_count;
    gate->has_baseline = baseline != NULL;
    EACH (gpu, question->gpus, question->gpu_count)
        examine(gate, question, baseline, gpu);
    EACH (architecture, sm_architectures, gate->is_matrix ? sm_architecture_count : 0) {
        Gpu gpu = {.api = API_CUDA};
        sm_format((SmTarget){architecture->number, SM_PLAIN}, gpu.target);
        examine(gate, question, baseline, &gpu);
    }
    EACH (processor, gfx_processors, gate->is_matrix ? gfx_processor_count : 0) {
        Gpu gpu = {.api = API_HIP};
        STRING_SET(gpu.target, processor->name);
        if (!gfx_is_generic(processor->name))
            examine(gate, question, baseline, &gpu);
    }
    EACH (cell, gate->cells, gate->cell_count)
        if (cell->fails || (!gate->is_matrix && cell->verdict != VERDICT_NATIVE))
            explain_cell(gate, cell);
    EACH (loss, gate->losses, gate->loss_count)
        explain_loss(gate, loss);
    findings_sort(&gate->findings);
}

void gate_free(Gate *gate)
{
    EACH (cell, gate->cells, gate->cell_count)
        free(cell->reason);
    EACH (loss, gate->losses, gate->loss_count) {
        free(loss->drivers);
        free(loss->reason);
    }
    free(gate->cells);
    free(gate->losses);
    findings_free(&gate->findings);
    backends_free(&gate->backends);
}
