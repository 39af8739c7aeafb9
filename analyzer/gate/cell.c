/* One build on one GPU under one driver. */
#include "analyzer/gate/gate.h"
#include "core/cuda/tables.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Verdict verdict;
    Text reason;
} Outcome;

static void add_refusal(Text *reason, const Library *library, const Judgement *judgement, ApiId api)
{
    text_add(reason, "%s %s", library ? path_name(library->path) : "it",
             reason_clause(judgement->reason));
    if (judgement->verdict == VERDICT_PARTIAL && judgement->running)
        text_add(reason, " in %u of %u containers", judgement->refused,
                 judgement->refused + judgement->running + judgement->unknown);
    if (judgement->reason == REASON_NO_TARGET || judgement->reason >= REASON_UNREAD_CODE)
        return;
    text_add(reason, "; it needs ");
    if (api == API_HIP)
        text_add(reason, "ROCm %d.%d", LEVEL_PARTS(judgement->level_needed));
    else
        cuda_describe_driver(judgement->level_needed, reason);
}

static void judge_dependencies(const Backend *backend, const Gpu *gpu, const Driver *driver,
                               Outcome *outcome)
{
    const Coverage coverage = rocblas_coverage(&backend->program.rocblas, gpu);
    if (coverage >= COVERAGE_FAMILY) {
        text_free(&outcome->reason);
        text_add(&outcome->reason, "rocBLAS has kernels only for %s",
                 backend->program.rocblas.targets.data);
        outcome->verdict = coverage == COVERAGE_LACKING ? VERDICT_INCOMPATIBLE : VERDICT_UNKNOWN;
    }
    EACH (library, backend->program.libraries, backend->program.count) {
        const Judgement judgement =
            library->own ? (Judgement){0} : judge(&library->code, gpu, driver);
        if (judgement.verdict == VERDICT_INCOMPATIBLE && outcome->verdict < VERDICT_PARTIAL) {
            text_free(&outcome->reason);
            add_refusal(&outcome->reason, library, &judgement, gpu->api);
            outcome->verdict = VERDICT_PARTIAL;
        }
    }
}

Driver backend_driver(const Backend *backend, const Driver *asked)
{
    Driver bundled = {0};
    if (backend->hip_is_bundled)
        path_version(backend->hip, bundled.version, sizeof bundled.version);
    bundled.level = level_parse(bundled.version);
    return bundled.level ? bundled : *asked;
}

static Outcome judge_backend(const Backend *backend, const Gpu *gpu, const Driver *asked)
{
    const Driver driver = backend_driver(backend, asked);
    const Library *library = NULL;
    const Judgement judgement = program_judge(&backend->program, gpu, &driver, &library);
    Outcome outcome = {.verdict = judgement.verdict};
    const bool lacks_target =
        judgement.verdict == VERDICT_INCOMPATIBLE && judgement.reason == REASON_NO_TARGET;
    if (!lacks_target && gpu->api == API_CUDA && driver.level &&
        driver.level < cuda_level_for_runtime(backend->runtime)) {
        outcome.verdict = VERDICT_INCOMPATIBLE;
        text_add(&outcome.reason, "its CUDA %d runtime needs ", LEVEL_MAJOR(backend->runtime));
        cuda_describe_driver(cuda_level_for_runtime(backend->runtime), &outcome.reason);
    } else if (judgement.verdict == VERDICT_JIT) {
        text_add(&outcome.reason, "compiled at load from %s",
                 judgement.image->kind == KIND_PTX ? "the PTX for " : "");
        text_add(&outcome.reason, "%s",
                 judgement.image->kind == KIND_PTX ? judgement.image->target : "SPIR-V");
    } else if (judgement.verdict != VERDICT_NATIVE) {
        add_refusal(&outcome.reason, library, &judgement, gpu->api);
    }
    if (outcome.verdict != VERDICT_INCOMPATIBLE)
        judge_dependencies(backend, gpu, &driver, &outcome);
    return outcome;
}

static bool is_past_table(const Gpu *gpu, const Driver *driver)
{
    return gpu->api == API_CUDA && driver->level >= cuda_newest_level() && driver->version[0] &&
           !cuda_level_for_driver(driver->version);
}

Cell cell_judge(const Backends *backends, const Gpu *gpu, const Driver *driver)
{
    Cell cell = {.gpu = *gpu, .driver = *driver, .verdict = VERDICT_INCOMPATIBLE};
    const SmArchitecture *unsupported = driver_lacks_gpu(driver, gpu);
    Text reason = {0};
    EACH (backend, backends->items, backends->count) {
        if (backend->api != gpu->api)
            continue;
        Outcome outcome = judge_backend(backend, gpu, driver);
        if (outcome.verdict == VERDICT_INCOMPATIBLE && is_past_table(gpu, driver)) {
            Outcome ideal = judge_backend(backend, gpu, &(Driver){0});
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
        text_add(&reason, "it has no code for %s GPUs", gpu->api == API_HIP ? "AMD" : "NVIDIA");
    } else if (unsupported && cell.verdict != VERDICT_INCOMPATIBLE) {
        cell.verdict = VERDICT_INCOMPATIBLE;
        text_free(&reason);
        text_add(&reason, "this driver does not support this GPU, which takes %d %s",
                 driver->level < unsupported->first_level
                     ? cuda_branch_for_level(unsupported->first_level)
                     : unsupported->last_branch,
                 driver->level < unsupported->first_level ? "or newer" : "or older");
    }
    cell.reason = string_new("%s", text_string(&reason));
    text_free(&reason);
    return cell;
}

char *cell_gpu_label(const Gpu *gpu)
{
    SmTarget sm;
    const SmArchitecture *architecture =
        sm_parse(gpu->target, &sm) ? sm_architecture(sm.number) : NULL;
    if (gpu->name[0])
        return string_new("%s (%s)", gpu->name, gpu->target);
    return architecture ? string_new("%s (%s)", gpu->target, architecture->family)
                        : string_new("%s", gpu->target);
}

char *driver_label(ApiId api, const Driver *driver)
{
    if (!driver->level)
        return string_new("any");
    if (api == API_HIP)
        return driver->version[0] ? string_new("ROCm %s", driver->version)
                                  : string_new("ROCm %d.%d", LEVEL_PARTS(driver->level));
    return driver->version[0] ? string_new("%s", driver->version)
                              : string_new("%d", cuda_branch_for_level(driver->level));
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
