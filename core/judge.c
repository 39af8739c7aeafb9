#include "core/judge.h"

#include "core/api.h"

#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {"no-code", "native",  "jit",
                                                  "unknown", "partial", "incompatible"};

const char *reason_clause(Reason reason)
{
    static const char *const clauses[REASON_COUNT] = {
        [REASON_NONE] = "has code for this GPU",
        [REASON_NO_TARGET] = "has no code for this GPU",
        [REASON_PTX_VERSION] = "has PTX that is too new for this driver",
        [REASON_COMPRESSION] = "is zstd-compressed, which this driver cannot unpack",
        [REASON_RUNTIME_VERSION] = "has code in a form that this HIP runtime cannot read",
        [REASON_ROCBLAS] = "has no kernels for this GPU",
        [REASON_UNREAD_CODE] = "holds code that gpuguard cannot read",
        [REASON_PAST_TABLES] = "pairs a GPU and a target that gpuguard's tables do not cover",
        [REASON_DRIVER_CHOICE] = "runs only if the driver passes over its closest code",
    };
    return clauses[reason];
}

Judgement judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver)
{
    return api_of(gpu->api)->judge_set(set, gpu, driver);
}

Judgement judgement_join(Judgement a, Judgement b)
{
    const bool b_leads = b.verdict != a.verdict ? b.verdict > a.verdict : b.reason > a.reason;
    Judgement joined = b_leads ? b : a;
    joined.level_needed = a.level_needed > b.level_needed ? a.level_needed : b.level_needed;
    joined.running = a.running + b.running;
    joined.refused = a.refused + b.refused;
    joined.unknown = a.unknown + b.unknown;
    if (joined.verdict < VERDICT_PARTIAL)
        return joined;
    if (joined.running) {
        joined.verdict = VERDICT_PARTIAL;
    } else if (joined.unknown) {
        const Judgement *doubt = a.verdict == VERDICT_UNKNOWN ? &a : &b;
        joined.verdict = VERDICT_UNKNOWN;
        joined.reason = doubt->reason;
        joined.image = doubt->image;
    }
    return joined;
}

enum { SETS_COMPARED = 48 };

static bool same_architecture(ApiId api, const char *a, const char *b)
{
    const char *variant = api_of(api)->variant_marks;
    const size_t length = strcspn(a, variant);
    return length == strcspn(b, variant) && strncmp(a, b, length) == 0;
}

static bool has_target_of(const CodeSet *set, const CodeSet *other)
{
    EACH (image, set->images, set->count)
        EACH (twin, other->images, other->count)
            if (same_architecture(set->api, image->target, twin->target))
                return true;
    return false;
}

/* The containers that lack the GPU, when they are alternatives and not gaps.
 *
 * A library such as cuBLASLt ships separate containers per architecture, and picks among them. Two
 * sets that share no architecture give that away. It covers a GPU when what runs there is more than
 * a few strays: a fiftieth of all containers. */
static bool covers_by_alternatives(const Code *code, ApiId api, const Judgement *all)
{
    if (!all->running || all->running < (all->running + all->refused + all->unknown) / 50)
        return false;
    EACH (set, code->sets, smaller(code->count, SETS_COMPARED))
        EACH (other, code->sets, set - code->sets)
            if (set->api == api && other->api == api && !set->empty && !other->empty &&
                set->containers >= 8 && other->containers >= 8 && !has_target_of(set, other))
                return true;
    return false;
}

Judgement judge(const Code *code, const Gpu *gpu, const Driver *driver)
{
    Judgement fitting = {0};
    Judgement lacking = {0};
    Judgement native = {0};
    if (code->damage[0])
        fitting =
            (Judgement){.verdict = VERDICT_UNKNOWN, .reason = REASON_UNREAD_CODE, .unknown = 1};
    EACH (set, code->sets, code->count) {
        if (set->api != gpu->api || set->empty)
            continue;
        Judgement one = judge_set(set, gpu, driver);
        if (one.verdict == VERDICT_INCOMPATIBLE)
            one.refused = set->containers;
        else if (one.verdict == VERDICT_UNKNOWN)
            one.unknown = set->containers;
        else
            one.running = set->containers;
        Judgement *total = one.reason == REASON_NO_TARGET ? &lacking : &fitting;
        *total = judgement_join(*total, one);
        if (one.verdict == VERDICT_NATIVE)
            native = judgement_join(native, one);
    }
    const Judgement all = judgement_join(fitting, lacking);
    if (!lacking.refused || !covers_by_alternatives(code, gpu->api, &all))
        return all;
    /* Such a library has PTX only to fall back on. */
    return fitting.verdict == VERDICT_JIT && native.running > fitting.running / 2 ? native
                                                                                  : fitting;
}
