/* Joins the mentions of GPUs into one list. */
#include "analyzer/engine/apis/gpu_names.h"
#include "analyzer/engine/apis/lore.h"
#include "analyzer/engine/events/limit.h"
#include "analyzer/engine/evidence/process.h"
#include "analyzer/engine/log/log.h"

static bool could_be_same(const Gpu *a, const Gpu *b)
{
    if (a->api != b->api)
        return false;
    if (a->name[0] && b->name[0] && (strstr(a->name, b->name) || strstr(b->name, a->name)))
        return true;
    const size_t length = strcspn(a->target, ":");
    return length && length == strcspn(b->target, ":") &&
           strncmp(a->target, b->target, length) == 0;
}

static void set_target(Gpu *gpu, Group target)
{
    char word[TARGET_MAX];
    target.length -= target.start[target.length - 1] == '.';
    GROUP_COPY(word, target);
    gpu_from_target(word, gpu);
}

static bool is_repeated(const Log *log, const Gpu *gpu, const char *listing, const char *label)
{
    EACH (known, log->gpus, log->gpu_count)
        if (string_equal(known->gpu.name, gpu->name) &&
            (!gpu->target[0] || string_equal(known->gpu.target, gpu->target)) &&
            string_equal(string_or_empty(pairs_string(known->labels, listing)), label))
            return true;
    return false;
}

/* Adds what its name tells. False when it is no GPU that gpuguard knows of. */
static bool identify(Gpu *gpu)
{
    Gpu product = {.api = API_COUNT};
    if (gpu->name[0])
        gpu_from_product(gpu->name, &product);
    if (!gpu->target[0]) {
        gpu->api = product.api;
        STRING_SET(gpu->target, product.target);
    }
    for (ApiId api = 0; api < API_COUNT; api++)
        lore_of(api)->logs->claim_gpu(gpu, &product);
    return gpu->api != API_COUNT;
}

static LoggedGpu *place_for(Log *log, const Gpu *gpu, const char *listing, const char *label)
{
    EACH (known, log->gpus, log->gpu_count) {
        if (!could_be_same(&known->gpu, gpu))
            continue;
        const char *listed = string_or_empty(pairs_string(known->labels, listing));
        if (!*listed || string_equal(listed, label))
            return known;
    }
    if (!has_room(&log->limit, log->gpu_count, PROCESS_GPU_MAX, "GPUs"))
        return NULL;
    LoggedGpu *place = LIST_ADD(log->gpus, log->gpu_count);
    *place = (LoggedGpu){.gpu = *gpu};
    return place;
}

void log_gpu(Log *log, const Mention *mention)
{
    Gpu gpu = {.memory_total = mention->memory_total};
    char label[64] = "";
    if (mention->label.length)
        GROUP_COPY(label, mention->label);
    if (mention->name.length)
        GROUP_COPY(gpu.name, mention->name);
    if (mention->target.length)
        set_target(&gpu, mention->target);
    if ((gpu.name[0] && is_repeated(log, &gpu, mention->listing, label)) || !identify(&gpu))
        return;
    log->api_seen[gpu.api] = true;
    LoggedGpu *place = place_for(log, &gpu, mention->listing, label);
    if (!place)
        return;
    pairs_set(&place->labels, mention->listing, label);
    if (strlen(gpu.name) > strlen(place->gpu.name))
        STRING_SET(place->gpu.name, gpu.name);
    if (!place->gpu.target[0])
        STRING_SET(place->gpu.target, gpu.target);
    if (!place->gpu.memory_total)
        place->gpu.memory_total = gpu.memory_total;
}
