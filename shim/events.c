#include "shim/events.h"

#include "core/nvidia/tables.h"
#include "shim/notice.h"
#include "shim/trace.h"

#include <string.h>

void trace_driver(Vendor vendor, const char *path, const Driver *driver)
{
    Text event = event_begin("driver");
    event_string(&event, "vendor", vendor_names[vendor]);
    event_string(&event, "path", path);
    event_string(&event, "version", driver->version);
    event_number(&event, "level", driver->level);
    event_write(&event);

    Text line = {0};
    text_add(&line, vendor == VENDOR_AMD ? "runtime " : "driver ");
    driver_describe(vendor, driver, &line);
    text_add(&line, ": %s", path);
    notice_info(&line);
}

void trace_runtime(const char *path, int level, const char *version)
{
    Text event = event_begin("runtime");
    event_string(&event, "path", path);
    event_string(&event, "version", version);
    event_number(&event, "level", level);
    event_write(&event);

    Text line = {0};
    if (version[0])
        text_add(&line, "runtime %s: %s", version, path);
    else
        text_add(&line, "runtime %d.%d or later, inside %s", LEVEL_PARTS(level), path);
    notice_info(&line);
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
        text_add(event, "%s{\"vendor\":\"%s\"", set == code->sets ? "" : ",",
                 vendor_names[set->vendor]);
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

void trace_library(const Library *library)
{
    Text event = event_begin("library");
    event_string(&event, "path", library->path);
    event_flag(&event, "own", library->own);
    event_code(&event, &library->code);
    event_write(&event);

    if (library->code.count || library->code.damage[0]) {
        Text line = {0};
        text_add(&line, "code in %s: ", library->path);
        code_describe(&library->code, &line);
        notice_info(&line);
    }
}

void trace_rocblas(const Rocblas *rocblas)
{
    if (!rocblas->library.length)
        return;
    Text event = event_begin("rocblas");
    event_string(&event, "path", text_string(&rocblas->library));
    event_string(&event, "folder", text_string(&rocblas->folder));
    event_string(&event, "targets", text_string(&rocblas->targets));
    event_flag(&event, "merged", rocblas->merged);
    event_write(&event);
}

static void add_gpu_title(Text *line, const Gpu *gpu)
{
    text_add(line, "GPU %d (", gpu->index);
    gpu_describe(gpu, line);
    text_add(line, ")");
}

static void trace_gpu(const Gpu *gpu)
{
    Text event = event_begin("gpu");
    event_string(&event, "vendor", vendor_names[gpu->vendor]);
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
    event_write(&event);

    Text line = {0};
    add_gpu_title(&line, gpu);
    text_add(&line, " at %s", gpu->pci);
    notice_info(&line);
}

void trace_gpus(const Machine *machine)
{
    EACH (gpu, machine->gpus, machine->count)
        trace_gpu(gpu);
}

void trace_probe(const Probe *probe)
{
    if (probe->state == PROBE_UNUSED)
        return;
    Text event = event_begin("probe");
    event_string(&event, "vendor", vendor_names[probe->vendor]);
    event_string(&event, "state", probe_state_names[probe->state]);
    event_number(&event, "us", probe->spent_us);
    event_write(&event);
}

static void trace_ruling(const Plan *plan, size_t at, const Program *program)
{
    const Gpu *gpu = &plan->listing.machine.gpus[at];
    const Ruling *ruling = &plan->rulings[at];
    Text event = event_begin("ruling");
    event_string(&event, "vendor", vendor_names[gpu->vendor]);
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
    event_write(&event);
}

static void announce(const Plan *plan, size_t at)
{
    const Ruling *ruling = &plan->rulings[at];
    const bool hidden = ruling->action == ACTION_HIDE || plan->redirected[at];
    Text line = {0};
    text_add(&line, "%s", hidden ? "hid " : "");
    add_gpu_title(&line, &plan->listing.machine.gpus[at]);
    text_add(&line, "%s: %s %s",
             hidden                                  ? ""
             : ruling->answer.kind == ANSWER_REFUSED ? " will not work"
                                                     : " will probably not work",
             ruling->library ? path_name(ruling->library->path) : "rocBLAS",
             reason_clause(ruling->judgement.reason));

    if (plan->redirected[at]) {
        text_add(&line, "; in its place is the GPU that ollama listed (");
        gpu_describe(&plan->substitutes[at], &line);
        text_add(&line, ")");
    } else if (hidden && at < plan->order.count) {
        text_add(&line, "; ");
        add_gpu_title(&line, plan_gpu_at(plan, at));
        text_add(&line, " is now GPU %zu", at);
    } else if (hidden && !plan->order.count) {
        text_add(&line, "; no GPU is left");
    } else if (!hidden) {
        text_add(&line, "; it stays visible because %s", action_clause(ruling->action));
        EACH (assignment, plan->assignments, plan->applies ? 0 : PLAN_ASSIGN_COUNT)
            if (assignment->length) {
                text_add(&line, "; to hide it, set ");
                text_add_shell_word(&line, assignment->data);
            }
    }
    notice_problem(&line);
}

void trace_plan(const Plan *plan, const Program *program)
{
    const Machine *machine = &plan->listing.machine;
    for (size_t i = 0; i < machine->count; i++)
        trace_ruling(plan, i, program);
    EACH (assignment, plan->assignments, machine->count ? PLAN_ASSIGN_COUNT : 0) {
        if (!assignment->length)
            continue;
        Text event = event_begin("mask");
        event_string(&event, "vendor", vendor_names[machine->gpus[0].vendor]);
        event_string(&event, "assignment", assignment->data);
        event_flag(&event, "applied", plan->applies);
        event_write(&event);
    }
    for (size_t i = 0; i < machine->count; i++)
        if (ruling_rejects(&plan->rulings[i]) || plan->redirected[i])
            announce(plan, i);
}
