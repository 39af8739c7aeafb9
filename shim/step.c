#include "shim/step.h"

#include "core/errors.h"
#include "shim/crash.h"
#include "shim/cuda.h"
#include "shim/hip.h"
#include "shim/host.h"
#include "shim/jit_cache.h"
#include "shim/notice.h"
#include "shim/trace.h"

#include <stdlib.h>

/* Which call pays for a lazy compile is not documented. One that takes this long has. */
enum { COMPILE_US = 20000 };

static const Driver *driver_of(const Gpu *gpu)
{
    return &(gpu->api == API_HIP ? hip_machine() : cuda_visible())->driver;
}

const Image *step_compiled_image(const Code *code, const Gpu *gpu)
{
    const char *forced =
        getenv("CUDA_FORCE_PTX_JIT") ? getenv("CUDA_FORCE_PTX_JIT") : getenv("CUDA_FORCE_JIT");
    const Judgement judgement = judge(code, gpu, driver_of(gpu));
    if (judgement.verdict == VERDICT_JIT)
        return judgement.image;
    const Image *found = NULL;
    EACH (set, code->sets, string_equal(forced, "1") ? code->count : 0)
        EACH (image, set->images, set->count) {
            const CodeSet alone = {.api = set->api, .count = 1, .images = image};
            if (image->kind == KIND_PTX &&
                judge_set(&alone, gpu, driver_of(gpu)).verdict == VERDICT_JIT)
                found = image;
        }
    return found;
}

static void enter(Step *step)
{
    Text event = call_event(step->site);
    event_string(&event, "origin", step->origin);
    event_flag(&event, "own", step->own);
    event_flag(&event, "binds", step->binds);
    if (step->gpu)
        event_number(&event, "gpu", step->gpu->index);
    event_code(&event, step->code);
    event_write(&event);
    step->entered = true;
}

void step_begin(Step *step)
{
    const Intrusion intrusion = host_enter();
    step->compiled = step->gpu ? step_compiled_image(step->code, step->gpu) : NULL;
    if (trace_has_room())
        enter(step);
    if (step->compiled && step->compiled->kind == KIND_PTX) {
        jit_cache_trace();
        step->cache_before = jit_cache_signature();
    }
    step->call = call_start(step->site);
    host_leave(intrusion);
}

void trace_jit(const Step *step, const char *target, int version, const char *cache)
{
    Text event = event_begin("jit");
    event_string(&event, "call", hook_name(step->site->hook));
    event_string(&event, "origin", step->origin);
    if (step->unit)
        event_number(&event, "unit", step->unit);
    if (step->gpu)
        event_number(&event, "gpu", step->gpu->index);
    event_string(&event, "target", target);
    if (version)
        event_number(&event, "version", version);
    event_number(&event, "us", step->call.us);
    event_string(&event, "cache", cache);
    event_write(&event);

    Text line = {0};
    text_add(&line, "JIT: %s%s%s took %lld ms in %s, cache %s",
             *step->origin ? path_name(step->origin) : "code made at run time",
             *target ? " from " : "", target, (long long)step->call.us / 1000,
             hook_name(step->site->hook), cache);
    notice_info(&line);
}

static void note_compile(const Step *step)
{
    const bool is_ptx = step->compiled->kind == KIND_PTX;
    const bool stored = is_ptx && jit_cache_signature() != step->cache_before;
    if (step->binds || stored || step->call.us >= COMPILE_US)
        trace_jit(step, step->compiled->target, is_ptx ? step->compiled->version : 0,
                  is_ptx ? jit_cache_outcome(step->cache_before) : "unknown");
}

/* The vendors' libraries try images that may not fit, and fall back. */
static void explain_failure(const Step *step, int result)
{
    if (!step->own || !step->gpu || !error_refuses_code(step->gpu->api, result))
        return;
    const Judgement judgement = judge(step->code, step->gpu, driver_of(step->gpu));
    if (judgement.verdict != VERDICT_INCOMPATIBLE)
        return;
    Text line = {0};
    text_add(&line, "a load failed on ");
    gpu_title(step->gpu, &line);
    text_add(&line, " with error %d: %s %s", result,
             *step->origin ? path_name(step->origin) : "the module",
             reason_clause(judgement.reason));
    notice_problem(&line);
}

int step_end(Step *step, int result)
{
    const Intrusion intrusion = host_enter();
    Text event = call_leave(&step->call, result);
    if (result && !step->entered)
        enter(step);
    if (step->own && step->gpu &&
        (result >= CU_INVALID_IMAGE || error_refuses_code(step->gpu->api, result)))
        crash_add_backtrace(&event);
    if (step->entered)
        event_write(&event);
    text_free(&event);
    if (!result && step->compiled && step->entered)
        note_compile(step);
    explain_failure(step, result);
    host_leave(intrusion);
    return result;
}
