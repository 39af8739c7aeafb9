#include "analyzer/read/scene.h"

#include "analyzer/read/input.h"
#include "core/nvidia/api.h"

#include <stdlib.h>

static size_t count_gpus(const Scene *scene, Vendor vendor)
{
    size_t count = 0;
    EACH (gpu, scene->gpus, scene->gpu_count)
        count += gpu->vendor == vendor;
    return count;
}

static void keep_first(json_t **place, json_t *value)
{
    if (!*place)
        *place = json_incref(value);
}

/* Of ollama's children, the one that saw the most GPUs has the user's own variables. */
static void take_gpus(Scene *scene, const Process *process, Vendor vendor)
{
    size_t count = 0;
    EACH (record, process->gpus, process->gpu_count)
        count += record->gpu.vendor == vendor;
    if (count <= count_gpus(scene, vendor))
        return;
    size_t kept = 0;
    EACH (gpu, scene->gpus, scene->gpu_count)
        if (gpu->vendor != vendor)
            scene->gpus[kept++] = *gpu;
    scene->gpu_count = kept;
    EACH (record, process->gpus, process->gpu_count)
        if (record->gpu.vendor == vendor)
            *LIST_ADD(scene->gpus, scene->gpu_count) = record->gpu;
    json_decref(scene->variables);
    scene->variables = json_incref(process->variables);
    scene->start_errors[vendor] = process_start_error(process, vendor);
}

static void take_process(void *context, const Process *process)
{
    Scene *scene = context;
    scene->from_log |= process->log != NULL;
    keep_first(&scene->variables, process->variables);
    keep_first(&scene->host, process->host_facts);
    for (Vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (!scene->drivers[vendor].version[0] && process->stacks[vendor].driver.level)
            scene->drivers[vendor] = process->stacks[vendor].driver;
        if (!count_gpus(scene, vendor) && !scene->start_errors[vendor])
            scene->start_errors[vendor] = process_start_error(process, vendor);
        take_gpus(scene, process, vendor);
    }
    EACH (failure, process->failures, process->failure_count)
        scene->jit_missing |= failure->result == CU_JIT_COMPILER_NOT_FOUND;
    EACH (sign, process->signs, process->sign_count) {
        scene->jit_missing |= sign->number == CU_JIT_COMPILER_NOT_FOUND;
        if (sign->vendor == VENDOR_NVIDIA &&
            (sign->number == CU_STUB_LIBRARY || sign->number == CU_NO_DEVICE ||
             sign->number > CU_NOT_SUPPORTED))
            scene->start_errors[VENDOR_NVIDIA] = sign->number;
    }
}

Status scene_read(const char *path, Scene *scene)
{
    scene->diagnosis.observer = take_process;
    scene->diagnosis.observer_context = scene;
    const Sink sink = diagnosis_sink(&scene->diagnosis);
    return input_read((char *[]){(char *)path}, 1, &sink);
}

void scene_free(Scene *scene)
{
    diagnosis_free(&scene->diagnosis);
    free(scene->gpus);
    json_decref(scene->variables);
    json_decref(scene->host);
}
