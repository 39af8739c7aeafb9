#include "analyzer/engine/hip/logs.h"

#include "analyzer/engine/cuda/logs.h"
#include "analyzer/engine/hip/lore.h"
#include "analyzer/engine/hip/override.h"

Group line_gfx(const Line *line)
{
    static Regex gfx = {.source = "(?=gfx\\d)" TARGET_GROUP};
    Group target;
    line_find(line, &gfx, &target);
    return target;
}

/* Old ggml builds for ROCm print AMD's major and minor as a compute capability. */
static void claim_gpu(Gpu *gpu, const Gpu *product)
{
    if (gpu->api == API_CUDA && (strcasestr(gpu->name, "radeon") || strstr(gpu->name, "AMD"))) {
        gpu->api = API_HIP;
        STRING_SET(gpu->target, product->target);
    }
    if (gpu->api == API_HIP)
        STRING_SET(gpu->real_target, product->target);
}

/* A runtime prints the target that a GPU poses as, and sysfs or the product's name the real one. */
static void finish_gpu(Gpu *gpu, Pairs variables)
{
    const char *value = string_or_empty(pairs_string(variables, GFX_OVERRIDE));
    GfxTarget posed;
    GfxTarget logged;
    if (!*value)
        gpu->real_target[0] = '\0';
    if (!gfx_of_override(value, &posed) || !gfx_parse(gpu->target, &logged))
        return;
    if (!string_equal(logged.name, posed.name))
        STRING_SET(gpu->real_target, logged.name);
    if (string_equal(gpu->real_target, posed.name))
        gpu->real_target[0] = '\0';
    STRING_SET(gpu->target, posed.name);
}

const LogLore hip_logs = {
    .words = "(?<![a-z])hip|roc(?:m|blas)",
    .borrows_words = true,
    .is_start_error = cuda_is_start_error, /* it has taken over the numbers too */
    .claim_gpu = claim_gpu,
    .finish_gpu = finish_gpu,
};
