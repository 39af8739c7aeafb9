/* Turns what a log has said into events. */
#include "analyzer/engine/events/made.h"
#include "analyzer/engine/hip/override.h"
#include "analyzer/engine/log/log.h"

/* A runtime prints the target that a GPU poses as, and sysfs or the product's name the real one. */
static void apply_override(const Log *log, Gpu *gpu)
{
    const char *value = field_string(log->variables, GFX_OVERRIDE);
    GfxTarget posed;
    GfxTarget logged;
    if (gpu->api != API_HIP || !gfx_of_override(value, &posed) || !gfx_parse(gpu->target, &logged))
        return;
    const char *real = string_equal(logged.name, posed.name) ? gpu->real_target : logged.name;
    string_copy(gpu->real_target, sizeof gpu->real_target,
                string_equal(real, posed.name) ? "" : real);
    STRING_SET(gpu->target, posed.name);
}

static void send_gpus(const Log *log, const Sink *sink)
{
    int counts[API_COUNT] = {0};
    EACH (logged, log->gpus, log->gpu_count) {
        Gpu gpu = logged->gpu;
        if (!*field_string(log->variables, GFX_OVERRIDE) || gpu.api != API_HIP)
            gpu.real_target[0] = '\0';
        apply_override(log, &gpu);
        sink_send(sink, json_pack("{ss ss si so so so sI}", "event", "gpu", "vendor",
                                  api_of(gpu.api)->key, "index", counts[gpu.api]++, "name",
                                  json_text(gpu.name), "target", json_text(gpu.target),
                                  "real_target", json_text(gpu.real_target), "memory_total",
                                  (json_int_t)gpu.memory_total));
    }
}

static void send_code(const Log *log, const Sink *sink)
{
    const LoggedCode *code = &log->code;
    if (!code->targets.count || (code->only_beside_failure && !log->failed))
        return;
    json_t *images = json_array();
    EACH (target, code->targets.items, code->targets.count)
        json_array_append_new(
            images,
            json_pack("{ss so ss si}", "kind",
                      kind_names[string_starts(*target, "compute_") ? KIND_PTX : KIND_CUBIN],
                      "target", json_sprintf("sm%s", strchr(*target, '_')), "compression", "none",
                      "count", 1));
    sink_send(sink, json_pack("{ss ss sb s[{ss si so}]}", "event", "library", "path", code->name,
                              "own", true, "sets", "vendor", api_of(API_CUDA)->key, "containers", 1,
                              "images", images));
}

static void send_remarks(const Log *log, const Sink *sink)
{
    /* ggml and PyTorch say "CUDA error" on AMD cards too. */
    const ApiId usual = log->api_seen[API_HIP] && !log->api_seen[API_CUDA] ? API_HIP : API_CUDA;
    EACH (remark, log->remarks, log->remark_count) {
        const bool harmless = remark->kind & SIGN_GPU_SKIPPED && log->gpu_worked && !log->failed;
        if (remark->cause != CAUSE_COUNT)
            sink_send(sink, made_sign(remark->cause, sign_confidence(remark->kind), harmless,
                                      remark->quote));
        else
            sink_send(sink, json_pack("{ss ss si so}", "event", "error", "vendor",
                                      api_of(remark->api == API_COUNT ? usual : remark->api)->key,
                                      "number", remark->number, "text", json_text(remark->quote)));
    }
}

static void send_versions(const Log *log, const Sink *sink)
{
    for (ApiId api = 0; api < API_COUNT; api++)
        if (log->api_seen[api] || log->drivers[api].level)
            sink_send(sink, json_pack("{ss ss si so}", "event", "driver", "vendor",
                                      api_of(api)->key, "level", log->drivers[api].level, "version",
                                      json_text(log->drivers[api].version)));
    if (log->runtime_level)
        sink_send(sink,
                  json_pack("{ss si so}", "event", "runtime", "level", log->runtime_level,
                            "version", json_sprintf("%d.%d", LEVEL_PARTS(log->runtime_level))));
}

void log_send(const Log *log, const Sink *sink)
{
    sink->run_end(sink->context);
    sink_send(sink, json_pack("{ss si sO}", "event", "process", "format", TRACE_FORMAT, "env",
                              log->variables));
    json_t *facts = must(json_pack("{ss sb sb}", "event", "log", "gpu_worked", log->gpu_worked,
                                   "failed", log->failed));
    json_object_update(facts, log->facts);
    sink_send(sink, facts);
    send_versions(log, sink);
    send_gpus(log, sink);
    send_code(log, sink);
    send_remarks(log, sink);
    if (log->limit)
        sink_send(sink, made_limit(log->limit));
    sink->run_end(sink->context);
}
