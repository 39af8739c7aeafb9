#include "core/cuda/judge.h"
#include "core/cuda/tables.h"

typedef enum { FIT_NO, FIT_UNKNOWN, FIT_YES } Fit;

/* Orin accepts the cubins of other Ampere GPUs from this level on. */
enum { SM_ORIN = 87, LEVEL_ORIN_SHARES = LEVEL(13, 2) };

static bool is_renamed_pair(int a, int b)
{
    return (a == 101 && b == 110) || (a == 110 && b == 101);
}

static bool is_tegra(int number)
{
    const SmArchitecture *architecture = sm_architecture(number);
    return architecture && architecture->tegra;
}

static Fit fit_of(CodeKind kind, SmTarget code, int gpu)
{
    if (code.number == gpu)
        return FIT_YES;
    if (kind == KIND_PTX && code.variant == SM_PLAIN && code.number < gpu)
        return FIT_YES;
    const bool later_minor =
        code.variant != SM_EXACT && code.number / 10 == gpu / 10 && code.number < gpu;
    if (later_minor && !is_tegra(code.number) && (!is_tegra(gpu) || gpu == SM_ORIN))
        return FIT_YES;
    /* 8.8 and 10.1 are too thinly documented to rule out what their major version runs. */
    if (is_renamed_pair(code.number, gpu) || (later_minor && (gpu == 88 || gpu == 101)))
        return FIT_UNKNOWN;
    const bool known_code =
        code.number < sm_architectures[0].number || sm_architecture(code.number);
    return known_code && sm_architecture(gpu) ? FIT_NO : FIT_UNKNOWN;
}

static void require(Judgement *result, const Driver *driver, int level, Reason reason)
{
    if (level > result->level_needed)
        result->level_needed = level;
    if (driver->level && driver->level < level) {
        result->verdict = VERDICT_INCOMPATIBLE;
        result->reason = reason;
    }
}

static Judgement unknown(const Image *image, Reason reason)
{
    return (Judgement){.verdict = VERDICT_UNKNOWN, .reason = reason, .image = image};
}

/* The driver takes a cubin before any PTX, and the nearest of its kind. */
static int rank_of(CodeKind kind, SmTarget code)
{
    const int nearness = code.number * 2 + (code.variant != SM_PLAIN);
    return kind == KIND_CUBIN ? (SM_NUMBER_MAX + 1) * 2 + nearness : nearness;
}

/* Judges one image. The driver takes the one of highest `rank`, which is 0 when it does not fit. */
static Judgement judge_image(const Image *image, int gpu, const Driver *driver, int *rank)
{
    *rank = 0;
    SmTarget code;
    if ((image->kind != KIND_CUBIN && image->kind != KIND_PTX) || !sm_parse(image->target, &code) ||
        image->compression > COMPRESSION_ZSTD)
        return unknown(image, REASON_UNREAD_CODE);
    const Fit fit = fit_of(image->kind, code, gpu);
    if (fit == FIT_UNKNOWN)
        return unknown(image, REASON_PAST_TABLES);
    if (fit == FIT_NO)
        return (Judgement){.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_NO_TARGET};

    Judgement result = {.verdict = image->kind == KIND_PTX ? VERDICT_JIT : VERDICT_NATIVE,
                        .image = image};
    if (image->kind == KIND_PTX) {
        const int level = cuda_level_for_ptx(image->version);
        if (!level) {
            *rank = rank_of(image->kind, code);
            result = unknown(image, REASON_PAST_TABLES);
            result.level_needed = cuda_newest_level() + LEVEL(0, 1);
            return result;
        }
        require(&result, driver, level, REASON_PTX_VERSION);
    } else if (gpu == SM_ORIN && code.number != gpu) {
        require(&result, driver, LEVEL_ORIN_SHARES, REASON_NO_TARGET);
        if (result.verdict == VERDICT_INCOMPATIBLE)
            return (Judgement){.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_NO_TARGET};
    }
    if (image->compression == COMPRESSION_ZSTD)
        require(&result, driver, CUDA_LEVEL_ZSTD, REASON_COMPRESSION);
    *rank = rank_of(image->kind, code);
    return result;
}

Judgement cuda_judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver)
{
    SmTarget capability;
    if (!sm_parse(gpu->target, &capability))
        return unknown(NULL, REASON_PAST_TABLES);

    Judgement closest = {.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_NO_TARGET};
    Judgement doubt = {0};
    int closest_rank = 0;
    bool any_runs = false;
    EACH (image, set->images, set->count) {
        int rank = 0;
        const Judgement one = judge_image(image, capability.number, driver, &rank);
        any_runs |= one.verdict == VERDICT_NATIVE || one.verdict == VERDICT_JIT;
        if (one.verdict == VERDICT_UNKNOWN)
            doubt = one;
        if (rank > closest_rank) {
            closest = one;
            closest_rank = rank;
        }
    }
    if (closest.verdict != VERDICT_INCOMPATIBLE)
        return closest;
    if (!any_runs)
        return doubt.verdict == VERDICT_UNKNOWN ? doubt : closest;
    /* NVIDIA does not say whether the driver tries another image after a failure. */
    closest.verdict = VERDICT_UNKNOWN;
    closest.reason = REASON_DRIVER_CHOICE;
    return closest;
}
