#include "core/hip/judge.h"

#include "core/hip/tables.h"

enum { OBJECT_VERSION_NEWEST = 6 };

static bool feature_fits(Feature code, Feature gpu)
{
    return code == FEATURE_ANY || gpu == FEATURE_ANY || code == gpu;
}

static int level_for(const Image *image)
{
    if (image->bundle_version >= 3 || gfx_is_generic(image->target))
        return image->bundle_version >= 3 ? HIP_LEVEL_BUNDLE_V3 : HIP_LEVEL_GENERIC;
    return image->version == 6     ? HIP_LEVEL_OBJECT_V6
           : image->bundle_version ? HIP_LEVEL_BUNDLE_V2
                                   : 0;
}

static Judgement judge_image(const Image *image, const GfxTarget *gpu, const Driver *driver)
{
    Judgement result = {.verdict = VERDICT_UNKNOWN, .reason = REASON_UNREAD_CODE, .image = image};
    GfxTarget code = {0};
    if (image->kind != KIND_SPIRV) {
        if (image->kind != KIND_AMDGPU || !gfx_parse(image->target, &code))
            return result;
        const bool covers = string_equal(code.name, gpu->name) ||
                            (gpu->processor && string_equal(gpu->processor->generic, code.name));
        result.reason = REASON_PAST_TABLES;
        if ((!covers && !(code.processor && gpu->processor)) ||
            image->version > OBJECT_VERSION_NEWEST)
            return result;
        if (!covers || !feature_fits(code.xnack, gpu->xnack) ||
            !feature_fits(code.sramecc, gpu->sramecc))
            return (Judgement){.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_NO_TARGET};
    }
    result = (Judgement){.verdict = image->kind == KIND_SPIRV ? VERDICT_JIT : VERDICT_NATIVE,
                         .level_needed = level_for(image),
                         .image = image};
    if (driver->level && driver->level < result.level_needed) {
        result.verdict = VERDICT_INCOMPATIBLE;
        result.reason = REASON_RUNTIME_VERSION;
    } else if (image->bundle_version == 1) {
        /* No runtime has been seen to load it, and not all have been tried. */
        result.verdict = VERDICT_UNKNOWN;
        result.reason = REASON_PAST_TABLES;
    }
    return result;
}

Judgement hip_judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver)
{
    GfxTarget target;
    if (!gfx_parse(gpu->target, &target))
        return (Judgement){.verdict = VERDICT_UNKNOWN, .reason = REASON_PAST_TABLES};
    Judgement best = {.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_NO_TARGET};
    EACH (image, set->images, set->count) {
        const Judgement one = judge_image(image, &target, driver);
        const bool closer =
            best.reason == REASON_NO_TARGET ||
            (one.reason != REASON_NO_TARGET && one.level_needed < best.level_needed);
        if (one.verdict < best.verdict || (one.verdict == best.verdict && closer))
            best = one;
    }
    return best;
}
