#include "analyzer/engine/hip/lore.h"
#include "analyzer/engine/hip/override.h"

static void build(Text *fix, const Process *process, const Gpu *gpu)
{
    const char *target = gpu->real_target[0] ? gpu->real_target : gpu->target;
    fix_override(fix, process, gpu);
    text_add(fix, "use a build for %.*s (GPU_TARGETS, PYTORCH_ROCM_ARCH)",
             (int)strcspn(target, ":"), target);
}

const FixLore hip_fixes = {
    .build = build,
    .load_module = "load the kernel driver: sudo modprobe amdgpu",
    .enter_container = "start the container with --device /dev/kfd --device /dev/dri",
    .wrong_library_in_wsl =
        "remove the bundled libhsa-runtime64, so that the one for WSL in /opt/rocm/lib is used",
};
