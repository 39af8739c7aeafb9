#include "analyzer/engine/hip/override.h"
#include "core/hip/rocblas.h"

GfxTarget gfx_real_target(const Gpu *gpu)
{
    GfxTarget target;
    gfx_parse(gpu->real_target[0] ? gpu->real_target : gpu->target, &target);
    return target;
}

static bool has_mixed_gpus(const Process *process, const Gpu *gpu)
{
    EACH (other, process->gpus, process->gpu_count)
        if (other->gpu.api == API_HIP &&
            !string_equal(gfx_real_target(&other->gpu).name, gfx_real_target(gpu).name))
            return true;
    return false;
}

void gfx_add_override(Text *into, const Process *process, const Gpu *gpu, const char *twin)
{
    int major = 0;
    int minor = 0;
    int stepping = 0;
    gfx_version_of(twin, &major, &minor, &stepping);
    const bool per_node = has_mixed_gpus(process, gpu);
    const int level = process->stacks[API_HIP].driver.level;
    text_add(into, "%s", GFX_OVERRIDE);
    /* In a log, the node is not known. The first GPU is usually node 1. */
    if (per_node)
        text_add(into, "_%d", gpu->node ? gpu->node : gpu->index + 1);
    text_add(into, "=%d.%d.%d", major, minor, stepping);
    if (per_node && level < HIP_LEVEL_NODE_OVERRIDE)
        text_add(into, " (this form needs ROCm 6.3 or newer)");
}

/* A target with the GPU's instruction set on which the program runs, or NULL. */
static const char *served_twin(const Process *process, const Gpu *gpu)
{
    const GfxProcessor *processor = gfx_real_target(gpu).processor;
    if (!processor || !processor->twin || string_equal(gpu->target, processor->twin))
        return NULL;
    Gpu posing = *gpu;
    STRING_SET(posing.target, processor->twin);
    const Verdict verdict =
        program_judge(&process->program, &posing, &process->stacks[API_HIP].driver, NULL).verdict;
    const Coverage coverage = rocblas_coverage(&process->program.kernels, &posing);
    const bool served = verdict <= VERDICT_JIT && coverage < COVERAGE_FAMILY &&
                        (verdict != VERDICT_NO_CODE || coverage == COVERAGE_PRESENT);
    return served ? processor->twin : NULL;
}

void fix_override(Text *fix, const Process *process, const Gpu *gpu)
{
    const char *twin = served_twin(process, gpu);
    if (!twin)
        return;
    text_add(fix, "set ");
    gfx_add_override(fix, process, gpu, twin);
    text_add(fix, ", since %s has the instruction set of %s; or ", gfx_real_target(gpu).name, twin);
}
