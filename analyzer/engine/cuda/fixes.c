#include "analyzer/engine/cuda/fixes.h"

#include "analyzer/engine/cuda/lore.h"
#include "core/cuda/tables.h"

void fix_driver(Text *fix, int level, const Gpu *gpu)
{
    SmTarget sm;
    const SmArchitecture *architecture =
        gpu && sm_parse(gpu->target, &sm) ? sm_architecture(sm.number) : NULL;
    const int last = architecture ? architecture->last_branch : 0;
    const int needed = cuda_branch_for_level(level);
    if (last && (!needed || needed > last)) {
        text_add(fix,
                 "no driver for this GPU is new enough (%d is its last), so use a build made with "
                 "an older CUDA",
                 last);
        return;
    }
    text_add(fix, "install ");
    cuda_describe_driver(level, fix);
    text_add(fix, " or newer");
    if (last)
        text_add(fix, " (%d is the last for this GPU)", last);
}

static void build(Text *fix, const Process *process, const Gpu *gpu)
{
    (void)process;
    SmTarget sm;
    text_add(fix, "use a build for %s", gpu->target);
    if (!sm_parse(gpu->target, &sm))
        return;
    const SmArchitecture *architecture = sm_architecture(sm.number);
    text_add(fix, " (CMAKE_CUDA_ARCHITECTURES=%d, TORCH_CUDA_ARCH_LIST=%d.%d)", sm.number,
             sm.number / 10, sm.number % 10);
    if (architecture && architecture->last_branch)
        text_add(fix, ", made with CUDA %d or older", sm.number < 50 ? 11 : 12);
    else if (architecture && architecture->first_level >= LEVEL(11, 8))
        text_add(fix, ", made with CUDA %d.%d or newer", LEVEL_PARTS(architecture->first_level));
}

const FixLore cuda_fixes = {
    .build = build,
    .load_module =
        "load the kernel driver: sudo modprobe nvidia (with Secure Boot it must be signed)",
    .enter_container = "start the container with --gpus all; if it had the GPU before, restart it",
    .wrong_library_in_wsl = "remove the Linux driver packages from WSL, or put /usr/lib/wsl/lib "
                            "first in LD_LIBRARY_PATH",
};
