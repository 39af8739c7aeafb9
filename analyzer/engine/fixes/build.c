#include "analyzer/engine/fixes/fixes.h"
#include "analyzer/engine/hip/override.h"
#include "core/cuda/tables.h"

void fix_override(Text *fix, const Process *process, const Gpu *gpu)
{
    const char *twin = gfx_served_twin(process, gpu);
    if (!twin)
        return;
    text_add(fix, "set ");
    gfx_add_override(fix, process, gpu, twin);
    text_add(fix, ", since %s has the instruction set of %s; or ", gfx_real_target(gpu).name, twin);
}

void fix_build(Text *fix, const Process *process, const Gpu *gpu)
{
    SmTarget sm;
    if (!sm_parse(gpu->target, &sm)) {
        const char *target = gpu->real_target[0] ? gpu->real_target : gpu->target;
        fix_override(fix, process, gpu);
        text_add(fix, "use a build for %.*s (GPU_TARGETS, PYTORCH_ROCM_ARCH)",
                 (int)strcspn(target, ":"), target);
        return;
    }
    const SmArchitecture *architecture = sm_architecture(sm.number);
    text_add(fix, "use a build for %s (CMAKE_CUDA_ARCHITECTURES=%d, TORCH_CUDA_ARCH_LIST=%d.%d)",
             gpu->target, sm.number, sm.number / 10, sm.number % 10);
    if (architecture && architecture->last_branch)
        text_add(fix, ", made with CUDA %d or older", sm.number < 50 ? 11 : 12);
    else if (architecture && architecture->first_level >= LEVEL(11, 8))
        text_add(fix, ", made with CUDA %d.%d or newer", LEVEL_PARTS(architecture->first_level));
}
