#include "shim/hooks/step.h"

#include "core/errors.h"
#include "shim/hooks/crash.h"
#include "shim/hooks/inventory.h"
#include "shim/hooks/start.h"
#include "shim/host/host.h"
#include "shim/signal/outcome.h"
#include "shim/trace/notice.h"
#include "shim/trace/trace.h"

#include <stdlib.h>

/* In CUDA and HIP alike, the errors below this are about arguments, memory and devices. */
enum { FIRST_CODE_ERROR = 200 };

const Image *step_compiled_image(const Code *code, const Gpu *gpu)
{
    const Driver *driver = &visible_machine(gpu->api)->driver;
    const Judgement judgement = judge(code, gpu, driver);
    const ShimApi *api = shim_api(gpu->api);
    if (judgement.verdict == VERDICT_JIT)
        return judgement.image;
    return api->forced_image ? api->forced_image(code, gpu, driver) : NULL;
}

static Optional number_of(const Gpu *gpu)
{
    return gpu ? KNOWN(gpu->index) : (Optional){0};
}

static void enter(Step *step)
{
    call_trace_enter(step->site, (EnterEvent){.origin = step->origin,
                                              .own = step->owner != OWNER_VENDOR,
                                              .binds = step->binds,
                                              .gpu = number_of(step->gpu),
                                              .code = step->code});
    step->entered = true;
}

void step_begin(Step *step)
{
    const Intrusion intrusion = host_enter();
    const JitCache *cache = shim_api(step->site->call->api)->jit_cache;
    step->compiled = step->gpu ? step_compiled_image(step->code, step->gpu) : NULL;
    if (trace_has_room())
        enter(step);
    if (step->compiled && cache) {
        cache->trace();
        step->cache_before = cache->signature();
    }
    step->call = call_start(step->site);
    host_leave(intrusion);
}

void trace_jit(const Step *step, const char *target, int version, const char *cache)
{
    const char *call = step->site->call->name;
    trace(EVENT(jit, .call = call, .origin = step->origin, .unit = step->unit,
                .gpu = number_of(step->gpu), .target = target, .version = version,
                .us = step->call.us, .cache = cache));
    Text line = {0};
    text_add(&line, "JIT: %s%s%s took %lld ms in %s, cache %s",
             *step->origin ? path_name(step->origin) : "code made at run time",
             *target ? " from " : "", target, (long long)step->call.us / 1000, call, cache);
    notice_info(&line);
}

static void note_compile(const Step *step)
{
    const JitCache *cache = shim_api(step->site->call->api)->jit_cache;
    const bool stored = cache && cache->signature() != step->cache_before;
    if (step->binds || stored || step->call.us >= COMPILE_US)
        trace_jit(step, step->compiled->target, step->compiled->version,
                  cache ? cache->outcome(step->cache_before) : "unknown");
}

static void explain_refusal(const Step *step, int result)
{
    const Judgement judgement =
        judge(step->code, step->gpu, &visible_machine(step->gpu->api)->driver);
    if (judgement.verdict != VERDICT_INCOMPATIBLE)
        return;
    if (step->owner == OWNER_MAPPED)
        outcome_refused(step->gpu->api);
    Text line = {0};
    text_add(&line, "a load failed on ");
    gpu_title(step->gpu, &line);
    text_add(&line, " with error %d: %s %s", result,
             *step->origin ? path_name(step->origin) : "the module",
             reason_clause(judgement.reason));
    notice_problem(&line);
}

/* The vendors' libraries try images that may not fit, and fall back. */
static void end_in_failure(Step *step, int result)
{
    const bool matters = step->owner != OWNER_VENDOR && step->gpu;
    const bool refused = error_refuses_code(step->site->call->api, result);
    inventory_refresh();
    if (!step->entered)
        enter(step);
    const Frames frames =
        matters && (refused || result >= FIRST_CODE_ERROR) ? crash_backtrace() : (Frames){0};
    call_trace_leave(&step->call, (LeaveEvent){.result = result, .frames = frames});
    free((Frame *)frames.items);
    if (matters && refused)
        explain_refusal(step, result);
}

static void end_in_success(const Step *step)
{
    if (step->entered)
        call_trace_leave(&step->call, (LeaveEvent){0});
    if (step->entered && step->compiled)
        note_compile(step);
    if (step->binds && outcome_is_watched)
        outcome_worked(step->site->call->api, step->gpu);
}

int step_end(Step *step, int result)
{
    const Intrusion intrusion = host_enter();
    call_stop(&step->call);
    if (result)
        end_in_failure(step, result);
    else
        end_in_success(step);
    host_leave(intrusion);
    return result;
}
