#include "guard/record.h"

#include "core/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

Text event_process(const char *executable)
{
    struct utsname system = {0};
    uname(&system);
    Text event = event_begin("process");
    event_number(&event, "format", TRACE_FORMAT);
    event_string(&event, "gpuguard", GPUGUARD_VERSION);
    event_string(&event, "exe", executable);
    event_string(&event, "host", system.nodename);
    event_string(&event, "kernel", system.release);
    event_string(&event, "arch", system.machine);
    event_flag(&event, "simulated", getenv("GPUGUARD_SIM") != NULL);

    const char *separator = "";
    text_add(&event, ",\"env\":{");
    for (char *const *variable = environ; variable && *variable; variable++) {
        const char *value = strchr(*variable, '=');
        if (!value || !variable_is_gpu_setting(*variable))
            continue;
        text_add(&event, "%s\"%.*s\":", separator, (int)(value - *variable), *variable);
        text_add_json(&event, value + 1);
        separator = ",";
    }
    text_add(&event, "}");
    return event;
}

void record_driver(const Recorder *recorder, ApiId api, const char *path, const Driver *driver)
{
    Text event = event_begin("driver");
    event_string(&event, "vendor", api_keys[api]);
    event_string(&event, "path", path);
    event_string(&event, "version", driver->version);
    event_number(&event, "level", driver->level);
    event_flag(&event, "stub", driver->is_stub);
    event_end(&event, recorder);
}

void record_runtime(const Recorder *recorder, const char *path, int level, const char *version)
{
    Text event = event_begin("runtime");
    event_string(&event, "path", path);
    event_string(&event, "version", version);
    event_number(&event, "level", level);
    event_end(&event, recorder);
}

static void add_image(Text *event, const Image *image)
{
    text_add(event, "{\"kind\":\"%s\"", kind_names[image->kind]);
    event_string(event, "target", image->target);
    event_string(event, "compression", compression_names[image->compression]);
    if (image->version)
        event_number(event, "version", image->version);
    if (image->bundle_version)
        event_number(event, "bundle_version", image->bundle_version);
    event_number(event, "count", image->count);
    text_add(event, "}");
}

void event_code(Text *event, const Code *code)
{
    text_add(event, ",\"sets\":[");
    EACH (set, code->sets, code->count) {
        text_add(event, "%s{\"vendor\":\"%s\"", set == code->sets ? "" : ",", api_keys[set->api]);
        event_number(event, "containers", set->containers);
        event_flag(event, "empty", set->empty);
        text_add(event, ",\"images\":[");
        EACH (image, set->images, set->count) {
            text_add(event, "%s", image == set->images ? "" : ",");
            add_image(event, image);
        }
        text_add(event, "]}");
    }
    text_add(event, "]");
    event_string(event, "damage", code->damage);
    if (code->damage[0])
        event_number(event, "damage_offset", (int64_t)code->damage_offset);
}

void record_library(const Recorder *recorder, const Library *library)
{
    Text event = event_begin("library");
    event_string(&event, "path", library->path);
    event_flag(&event, "own", library->own);
    event_code(&event, &library->code);
    event_end(&event, recorder);
}

void record_rocblas(const Recorder *recorder, const Rocblas *rocblas)
{
    if (!rocblas->library.length)
        return;
    Text event = event_begin("rocblas");
    event_string(&event, "path", text_string(&rocblas->library));
    event_string(&event, "folder", text_string(&rocblas->folder));
    event_string(&event, "targets", text_string(&rocblas->targets));
    event_flag(&event, "merged", rocblas->merged);
    event_end(&event, recorder);
}

void record_rocm(const Recorder *recorder, const char *rocr_path, const Topology *topology,
                 const Rocblas *rocblas)
{
    char version[96];
    Text event = event_begin("rocm");
    event_string(&event, "rocr_path", rocr_path);
    path_version(rocr_path, version, sizeof version);
    event_string(&event, "rocr_version", version);
    topology_driver_version(version, sizeof version);
    event_string(&event, "kernel_driver",
                 topology->machine.count + topology->skipped ? version : NULL);
    event_number(&event, "gpus", (int64_t)topology->machine.count);
    event_number(&event, "skipped", (int64_t)topology->skipped);
    event_string(&event, "problem", topology->problem);
    event_end(&event, recorder);
    record_rocblas(recorder, rocblas);
}

static void record_gpu(const Recorder *recorder, const Gpu *gpu)
{
    Text event = event_begin("gpu");
    event_string(&event, "vendor", api_keys[gpu->api]);
    event_number(&event, "index", gpu->index);
    event_string(&event, "uuid", gpu->uuid);
    event_string(&event, "name", gpu->name);
    event_string(&event, "target", gpu->target);
    event_string(&event, "real_target", gpu->real_target);
    event_string(&event, "pci", gpu->pci);
    event_number(&event, "memory_total", (int64_t)gpu->memory_total);
    if (gpu->memory_free)
        event_number(&event, "memory_free", (int64_t)gpu->memory_free);
    if (gpu->node)
        event_number(&event, "node", gpu->node);
    event_flag(&event, "integrated", gpu->integrated);
    event_flag(&event, "shared", gpu->shared);
    event_end(&event, recorder);
}

static void record_probe(const Recorder *recorder, const Probe *probe)
{
    if (probe->state == PROBE_UNUSED)
        return;
    Text event = event_begin("probe");
    event_string(&event, "vendor", api_keys[probe->api]);
    event_string(&event, "state", probe_state_names[probe->state]);
    event_number(&event, "us", probe->spent_us);
    event_end(&event, recorder);
}

static void record_ruling(const Recorder *recorder, const Plan *plan, size_t at,
                          const Program *program)
{
    const Gpu *gpu = &plan->listing.machine.gpus[at];
    const Ruling *ruling = &plan->rulings[at];
    Text event = event_begin("ruling");
    event_string(&event, "vendor", api_keys[gpu->api]);
    event_number(&event, "gpu", gpu->index);
    event_string(&event, "action",
                 action_names[plan->redirected[at] ? ACTION_HIDE : ruling->action]);
    event_string(&event, "verdict", verdict_names[ruling->judgement.verdict]);
    event_string(&event, "library", ruling->library ? ruling->library->path : NULL);
    event_flag(&event, "rocblas", ruling->judgement.reason == REASON_ROCBLAS);
    event_flag(&event, "refused", ruling->answer.kind == ANSWER_REFUSED);
    if (ruling->answer.error)
        event_number(&event, "error", ruling->answer.error);
    event_string(&event, "interpreter", program->interpreter);
    event_string(&event, "substitute", plan->redirected[at] ? plan->substitutes[at].pci : NULL);
    event_end(&event, recorder);
}

void record_plan(const Recorder *recorder, const Plan *plan, const Program *program,
                 const Probe *probe)
{
    const Machine *machine = &plan->listing.machine;
    EACH (gpu, machine->gpus, machine->count)
        record_gpu(recorder, gpu);
    record_probe(recorder, probe);
    for (size_t i = 0; i < machine->count; i++)
        record_ruling(recorder, plan, i, program);
    EACH (assignment, plan->assignments, machine->count ? PLAN_ASSIGN_COUNT : 0) {
        if (!assignment->length)
            continue;
        Text event = event_begin("mask");
        event_string(&event, "vendor", api_keys[machine->gpus[0].api]);
        event_string(&event, "assignment", assignment->data);
        event_flag(&event, "applied", plan->applies);
        event_end(&event, recorder);
    }
}
