#include "analyzer/engine/hip/lore.h"

/* The kernel's node 0 is the CPU. */
static int place_of(const Gpu *gpu, const char *entry)
{
    (void)entry;
    return gpu->node - 1;
}

const ReplayLore hip_replay = {
    .usual_target = "gfx1030",
    .harmless_variables = "GPU_DEVICE_ORDINAL HSA_XNACK HSA_ENABLE_SDMA "
                          "HIP_ENABLE_DEFERRED_LOADING HSA_OVERRIDE_GFX_VERSION*",
    .place_of = place_of,
};
