#include "analyzer/gate/gate.h"

#include "analyzer/engine/apis/lore.h"
#include "analyzer/engine/findings/clues.h"

#include <stdlib.h>
#include <string.h>

/* Every driver in the tables that supports the GPU, oldest first. The caller frees the items. */
static Drivers known_drivers(const Gpu *gpu)
{
    const DriverLore *lore = lore_of(gpu->api)->drivers;
    Drivers drivers = {0};
    for (size_t i = 0; lore->level_at(i); i++) {
        const Driver driver = {.level = lore->level_at(i)};
        if (!lore_driver_lacks_gpu(&driver, gpu))
            *LIST_ADD(drivers.items, drivers.count) = driver;
    }
    return drivers;
}

/* Native and JIT both run. */
static int standing(Verdict verdict)
{
    return verdict <= VERDICT_JIT ? 2 : verdict != VERDICT_INCOMPATIBLE;
}

/* The lowest level above `fails` with this standing, for code that is newer than the tables. */
static int level_past_tables(const Backends *backends, const Gpu *gpu, int fails, int wanted)
{
    enum { STEP = LEVEL(0, 1) };
    int runs = LEVEL(99, 0);
    while (runs - fails > STEP) {
        const int middle = fails + (runs - fails) / STEP / 2 * STEP;
        const Cell cell = cell_judge(backends, gpu, &(Driver){.level = middle});
        free(cell.reason);
        if (standing(cell.verdict) >= wanted)
            runs = middle;
        else
            fails = middle;
    }
    return runs;
}

static bool newest_driver_lacks(const Gpu *gpu)
{
    const DriverLore *lore = lore_of(gpu->api)->drivers;
    size_t last = 0;
    while (lore->level_at(last + 1))
        last++;
    return lore_driver_lacks_gpu(&(Driver){.level = lore->level_at(last)}, gpu);
}

/* With no driver asked for: the best that any gives, and the oldest that does as well. */
static Cell judge_any_driver(const Backends *backends, const Gpu *gpu)
{
    const DriverLore *lore = lore_of(gpu->api)->drivers;
    const Drivers drivers = known_drivers(gpu);
    const Driver newest = drivers.count ? drivers.items[drivers.count - 1] : (Driver){0};
    Cell best = cell_judge(backends, gpu, &newest);
    if (best.verdict == VERDICT_INCOMPATIBLE && !newest_driver_lacks(gpu)) {
        free(best.reason);
        best = cell_judge(backends, gpu, &(Driver){0});
        if (best.verdict != VERDICT_INCOMPATIBLE)
            best.oldest_level =
                level_past_tables(backends, gpu, newest.level, standing(best.verdict));
    }
    for (size_t i = drivers.count; i && best.verdict != VERDICT_INCOMPATIBLE; i--) {
        Cell older = cell_judge(backends, gpu, &drivers.items[i - 1]);
        free(older.reason);
        if (standing(older.verdict) < standing(best.verdict))
            break;
        if (older.verdict != best.verdict && !*best.reason) {
            free(best.reason);
            char *label = driver_label(gpu->api, &(Driver){.level = best.oldest_level});
            best.reason = string_new("compiled at load before %s%s", lore->word, label);
            free(label);
        }
        best.oldest_level = i > 1 || !lore->has_older_levels ? older.driver.level : 0;
    }
    best.driver = (Driver){0};
    free(drivers.items);
    return best;
}

static void add_cells(Gate *gate, const Question *question, const Gpu *gpu)
{
    const Drivers drivers = question->drivers[gpu->api];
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
    const bool asked = question->drivers[gpu->api].count;
    const Drivers drivers = asked ? question->drivers[gpu->api] : known_drivers(gpu);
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
    const DriverLore *lore = lore_of(gpu->api)->drivers;
    const char *noun = lost.count > 1 ? lore->plural : lore->word;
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
    if (!asked)
        free(drivers.items);
}

/* For a verdict that is the gate's own: it has no backend, or cannot tell what a driver does. */
static void explain_doubt(const Cell *cell, Findings *found)
{
    const Process process = {0};
    const CauseId cause =
        cell->verdict == VERDICT_UNKNOWN ? CAUSE_COMPATIBILITY_UNKNOWN : CAUSE_WRONG_VENDOR_BUILD;
    Finding *finding = finding_open(&(Inquiry){.cause = cause, .findings = found},
                                    CONFIDENCE_LIKELY, cell->gpu.target);
    clue_gpu(finding, &process, &(GpuRecord){.gpu = cell->gpu});
    finding_clue(finding, "reason", "%s", cell->reason);
}

static void explain_cell(Gate *gate, const Cell *cell)
{
    Findings found =
        cell->backend ? backend_findings(cell->backend, &cell->gpu, &cell->driver) : (Findings){0};
    if (!found.count)
        explain_doubt(cell, &found);
    findings_sort(&found);
    EACH (finding, found.items, found.count) {
        const bool leads = finding == found.items;
        finding_about_no_backend(finding);
        if (cell->fails && leads)
            finding->severity = SEVERITY_ERROR;
        else if (!cell->fails && finding->severity == SEVERITY_ERROR)
            finding->severity = SEVERITY_WARNING;
    }
    findings_merge(&gate->findings, &found);
}

static void explain_losses(Gate *gate)
{
    Findings found = {0};
    const Inquiry inquiry = {.cause = CAUSE_SUPPORT_LOST, .findings = &found};
    EACH (loss, gate->losses, gate->loss_count) {
        char *label = cell_gpu_label(&loss->gpu);
        char *text = string_new("%s on %s: %s", label, loss->drivers, loss->reason);
        finding_clue_about(finding_open(&inquiry, CONFIDENCE_LIKELY, ""), "lost", label, text);
        free(label);
        free(text);
    }
    findings_merge(&gate->findings, &found);
}

static bool has_api(const Backends *backends, ApiId api)
{
    EACH (backend, backends->items, backends->count)
        if (backend->api == api)
            return true;
    return false;
}

static void examine(Gate *gate, const Question *question, const Backends *baseline, const Gpu *gpu)
{
    if (!gate->is_matrix || has_api(&gate->backends, gpu->api))
        add_cells(gate, question, gpu);
    if (baseline && has_api(baseline, gpu->api))
        add_losses(gate, question, baseline, gpu);
}

static void examine_all(Gate *gate, const Question *question, const Backends *baseline)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        Words targets = {0};
        lore_of(api)->gpus->list_targets(&targets);
        EACH (target, targets.items, targets.count) {
            Gpu gpu = {.api = api};
            STRING_SET(gpu.target, *target);
            examine(gate, question, baseline, &gpu);
        }
        words_free(&targets);
    }
}

void gate_run(Gate *gate, const Question *question, const Backends *baseline)
{
    gate->is_matrix = !question->gpu_count;
    gate->has_baseline = baseline != NULL;
    EACH (gpu, question->gpus, question->gpu_count)
        examine(gate, question, baseline, gpu);
    if (gate->is_matrix)
        examine_all(gate, question, baseline);
    EACH (cell, gate->cells, gate->cell_count)
        if (cell->fails || (!gate->is_matrix && cell->verdict != VERDICT_NATIVE))
            explain_cell(gate, cell);
    explain_losses(gate);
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
