/* Findings that only AMD's stack has. */
#include "analyzer/rules/rules.h"
#include "core/hip/tables.h"

#include <stdlib.h>
#include <string.h>

static const char global_override[] = "HSA_OVERRIDE_GFX_VERSION";

static GfxTarget real_target(const Gpu *gpu)
{
    GfxTarget target;
    gfx_parse(gpu->real_target[0] ? gpu->real_target : gpu->target, &target);
    return target;
}

static bool has_mixed_gpus(const Process *process, const Gpu *gpu)
{
    EACH (other, process->gpus, process->gpu_count)
        if (other->gpu.api == API_HIP &&
            !string_equal(real_target(&other->gpu).name, real_target(gpu).name))
            return true;
    return false;
}

static void add_override(Text *fix, const Process *process, const Gpu *gpu, const char *twin)
{
    int major = 0;
    int minor = 0;
    int stepping = 0;
    gfx_version_of(twin, &major, &minor, &stepping);
    const bool per_node = has_mixed_gpus(process, gpu);
    const int level = process->stacks[API_HIP].driver.level;
    text_add(fix, "%s", global_override);
    /* In a log, the node is not known. The first GPU is usually node 1. */
    if (per_node)
        text_add(fix, "_%d", gpu->node ? gpu->node : gpu->index + 1);
    text_add(fix, "=%d.%d.%d", major, minor, stepping);
    if (per_node && level < HIP_LEVEL_NODE_OVERRIDE)
        text_add(fix, " (this form needs ROCm 6.3 or newer)");
}

bool fix_override(Text *fix, const Process *process, const Gpu *gpu)
{
    const GfxTarget real = real_target(gpu);
    if (!real.processor || !real.processor->twin || string_equal(gpu->target, real.processor->twin))
        return false;
    Gpu posing = *gpu;
    STRING_SET(posing.target, real.processor->twin);
    const Verdict verdict =
        program_judge(&process->program, &posing, &process->stacks[API_HIP].driver, NULL).verdict;
    const Coverage coverage = rocblas_coverage(&process->program.rocblas, &posing);
    if (verdict > VERDICT_JIT || coverage >= COVERAGE_FAMILY ||
        (verdict == VERDICT_NO_CODE && coverage != COVERAGE_PRESENT))
        return false;
    text_add(fix, "set ");
    add_override(fix, process, gpu, real.processor->twin);
    text_add(fix, ", since %s has the instruction set of %s; or ", real.name, real.processor->twin);
    return true;
}

void rule_rocblas(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const Rocblas *rocblas = &process->program.rocblas;
    EACH (record, process->gpus, process->gpu_count) {
        const Coverage coverage = rocblas_coverage(rocblas, &record->gpu);
        if (coverage < COVERAGE_FAMILY ||
            (record->action == ACTION_KEEP_ACCEPTED && coverage == COVERAGE_FAMILY))
            continue;
        const bool sure = coverage == COVERAGE_LACKING ||
                          (record->by_rocblas && record->answer.kind == ANSWER_REFUSED);
        Finding *finding = finding_open(inquiry, sure ? CONFIDENCE_CONFIRMED : CONFIDENCE_LIKELY,
                                        record->gpu.target);
        clue_gpu(finding, process, record);
        finding_clue(finding, "folder", "%s", text_string(&rocblas->folder));
        finding_clue(finding, "present", "%s", text_string(&rocblas->targets));
        if (record->by_rocblas && record->answer.kind == ANSWER_REFUSED)
            finding_clue(finding, "proof", "rocblas_initialize aborted on this GPU");
        text_free(&finding->fix);
        fix_override(&finding->fix, process, &record->gpu);
        text_add(&finding->fix, "install a rocBLAS that has %s", real_target(&record->gpu).name);
        fix_with_mask(finding, process, record);
        const Library *backend = process_own_library(process, API_HIP);
        if (backend)
            about_backend(finding, process, backend->path, &record->gpu);
    }
}

static void check_override_values(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (process->variables, name, value) {
        GfxTarget target;
        const char *text = json_string_value(value);
        if (!string_starts(name, global_override) || !text)
            continue;
        const int level = process->stacks[API_HIP].driver.level;
        const bool ignored =
            name[strlen(global_override)] && level && level < HIP_LEVEL_NODE_OVERRIDE;
        if (!ignored && gfx_of_override(text, &target))
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, name);
        finding_clue(finding, "setting", "%s=%s", name, text);
        if (ignored) {
            finding->severity = SEVERITY_WARNING;
            clue_driver(finding, process, API_HIP);
            text_add(&finding->fix, "use ROCm 6.3 or newer: this one ignores the per-node form");
        } else {
            text_add(
                &finding->fix,
                "unset it, or give three numbers such as 10.3.0: any other value leaves no GPU");
        }
    }
}

static void check_posing(const Inquiry *inquiry, const GpuRecord *record)
{
    const Process *process = inquiry->process;
    const Gpu *gpu = &record->gpu;
    const GfxTarget real = real_target(gpu);
    GfxTarget posed;
    if (!gpu->real_target[0] || !gfx_parse(gpu->target, &posed) || !real.processor)
        return;
    const char *generic = real.processor->generic;
    const bool related = generic && posed.processor &&
                         string_equal(generic, posed.processor->generic) &&
                         !string_starts(generic, "gfx9");
    /* gfx1101 has the register file of gfx1100, which the smaller RDNA 3 chips do not. */
    if (related && (string_starts(real.name, "gfx103") || string_equal(real.name, "gfx1101")))
        return;
    Finding *finding =
        finding_open(inquiry, related ? CONFIDENCE_POSSIBLE : CONFIDENCE_LIKELY, real.name);
    finding->severity = related ? SEVERITY_WARNING : SEVERITY_ERROR;
    clue_gpu(finding, process, record);
    const char *global = process_variable(process, global_override);
    if (global)
        finding_clue(finding, "setting", "%s=%s", global_override, global);
    text_free(&finding->fix);
    text_add(&finding->fix, "%sunset the override",
             related ? "if the program crashes or hangs, " : "");
    EACH (other, process->gpus, global ? process->gpu_count : 0) {
        const GfxProcessor *processor = real_target(&other->gpu).processor;
        if (processor && string_equal(processor->twin, posed.name)) {
            text_add(&finding->fix, ", and for the %s alone set ", processor->name);
            add_override(&finding->fix, process, &other->gpu, posed.name);
        }
    }
}

void rule_override(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (!process->stacks[API_HIP].present && (!process->log || process->stacks[API_CUDA].present))
        return;
    check_override_values(inquiry);
    EACH (record, process->gpus, process->gpu_count)
        check_posing(inquiry, record);
}

void rule_mixed_stacks(const Inquiry *inquiry)
{
    const Library *cuda = process_library(inquiry->process, "libcuda");
    const Library *hip = process_library(inquiry->process, "libamdhip64");
    if (!cuda || !hip)
        return;
    Finding *finding = finding_open(inquiry, CONFIDENCE_POSSIBLE, "");
    finding_clue(finding, "CUDA", "%s", cuda->path);
    finding_clue(finding, "ROCm", "%s", hip->path);
}

void rule_topology(const Inquiry *inquiry)
{
    const char *problem = field_string(inquiry->process->rocm, "problem");
    if (*problem)
        finding_clue(finding_open(inquiry, CONFIDENCE_CONFIRMED, ""), "file", "%s", problem);
}
