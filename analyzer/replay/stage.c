#include "analyzer/replay/stage.h"

#include "analyzer/base/gpu_names.h"
#include "analyzer/base/message.h"
#include "analyzer/gate/gate.h"
#include "core/cuda/tables.h"
#include "core/cuda/types.h"
#include "core/mask.h"
#include "core/programs/profile.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { SLOTS_MAX = GPU_MAX / 2, VALUE_MAX = 1024 };

static const char *const lists[] = {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
                                    "HIP_VISIBLE_DEVICES"};

/* None of these names a file, a folder or a library. */
static bool is_harmless(const char *name)
{
    static const char *const others[] = {
        "CUDA_DEVICE_ORDER",  "CUDA_MODULE_LOADING",  "CUDA_FORCE_PTX_JIT",
        "CUDA_FORCE_JIT",     "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT",
        "CUDA_CACHE_DISABLE", "CUDA_LAUNCH_BLOCKING", "GPU_DEVICE_ORDINAL",
        "HSA_XNACK",          "HSA_ENABLE_SDMA",      "HIP_ENABLE_DEFERRED_LOADING"};
    return string_index(name, lists, COUNT(lists), -1) >= 0 ||
           string_index(name, others, COUNT(others), -1) >= 0 ||
           (string_starts(name, "HSA_OVERRIDE_GFX_VERSION") && !strchr(name, '=') &&
            variable_is_gpu_setting(name));
}

static bool consists_of(const char *text, const char *letters)
{
    return !text[strspn(text, letters)];
}

void stage_variables(const Scene *scene)
{
    if (!scene->has_variables)
        return;
    Words own = {0};
    for (char *const *variable = environ; *variable; variable++)
        *LIST_ADD(own.items, own.count) =
            string_new("%.*s", (int)strcspn(*variable, "="), *variable);
    EACH (name, own.items, own.count)
        if (is_harmless(*name))
            unsetenv(*name);
    words_free(&own);

    EACH (variable, scene->variables.items, scene->variables.count) {
        const char *name = variable->name;
        const char *text = variable->string;
        if (!is_harmless(name))
            continue;
        /* A value with other characters is invalid to a driver, and so is its stand-in. */
        const bool plain = strlen(text) < VALUE_MAX && consists_of(text, ALPHANUMERIC ",._+- ");
        setenv(name, plain ? text : "invalid", 1);
        complain("with %s=%s", name, getenv(name));
    }
}

/* The user's paths mean nothing here, so all code is named. A known program shows its own need,
 * which depends on its arguments. */
void stage_need(const Scene *scene)
{
    const Findings *findings = &scene->diagnosis.findings;
    if (getenv("GPUGUARD_CODE") || scene->is_of_known_program)
        return;
    EACH (finding, findings->items, findings->count)
        if (finding->severity == SEVERITY_ERROR && causes[finding->cause]->is_cured_by_hiding) {
            setenv("GPUGUARD_CODE", "/", 1);
            complain("with GPUGUARD_CODE=/, since the input shows that the command needs its code");
            return;
        }
}

static bool has_gpu(const Scene *scene, ApiId api)
{
    EACH (gpu, scene->gpus, scene->gpu_count)
        if (gpu->api == api)
            return true;
    return false;
}

bool stage_has_nvidia(const Scene *scene)
{
    return has_gpu(scene, API_CUDA) || scene->drivers[API_CUDA].level ||
           scene->start_errors[API_CUDA];
}

static bool override_gpus(Scene *scene, const Words *words)
{
    bool ok = true;
    scene->gpu_count = 0;
    scene->from_log = true;
    /* The user's lists name GPUs that are no longer there. */
    EACH (list, lists, COUNT(lists))
        pairs_remove(&scene->variables, *list);
    EACH (word, words->items, words->count) {
        Text problem = {0};
        if (!gpu_from_words(*word, LIST_ADD(scene->gpus, scene->gpu_count), &problem))
            ok = complain("%s", text_string(&problem)) == STATUS_OK;
        text_free(&problem);
    }
    return ok;
}

static bool override_driver(Scene *scene, const Words *words)
{
    ApiId api = API_CUDA;
    if (!driver_from_words(words->items[0], &api, &scene->drivers[API_CUDA]))
        return false;
    if (words->count > 1 || api != API_CUDA)
        return complain("replay takes one NVIDIA driver; for AMD it runs the HIP that the program "
                        "finds here") == STATUS_OK;
    scene->start_errors[API_CUDA] = 0;
    if (scene->host)
        string_replace((char **)&scene->host->host.nvidia_module, "");
    EACH (gpu, scene->gpus, scene->gpu_count)
        if (driver_lacks_gpu(&scene->drivers[API_CUDA], gpu))
            return complain("driver %s does not support %s", words->items[0], gpu->target) ==
                   STATUS_OK;
    return true;
}

/* A start that failed lists no GPU, though the machine has one. */
static void assume_what_is_missing(Scene *scene)
{
    static const char *const usual[API_COUNT] = {"sm_80", "gfx1030"};
    const int64_t cards[API_COUNT] = {scene->host ? scene->host->host.nvidia_cards : 0,
                                      scene->host ? scene->host->host.amd_cards : 0};
    for (ApiId api = 0; api < API_COUNT; api++) {
        const bool in_use =
            api == API_CUDA ? stage_has_nvidia(scene) : scene->start_errors[api] != 0;
        const bool had_none =
            scene->host && !cards[api] && scene->start_errors[api] == CU_NO_DEVICE;
        if ((in_use || cards[api]) && !has_gpu(scene, api) && !had_none &&
            (!scene->gpu_count || !scene->from_log)) {
            gpu_from_target(usual[api], LIST_ADD(scene->gpus, scene->gpu_count));
            complain(
                "the input does not say which GPU it is, so %s stands in; --gpu chooses another",
                usual[api]);
        }
    }
    Driver *driver = &scene->drivers[API_CUDA];
    if (!stage_has_nvidia(scene) || driver->level)
        return;
    EACH (release, cuda_releases, cuda_release_count) {
        bool supports_all = true;
        EACH (gpu, scene->gpus, scene->gpu_count)
            supports_all &= !driver_lacks_gpu(&(Driver){.level = release->level}, gpu);
        if (supports_all || !driver->level)
            driver->level = release->level;
    }
    complain("no driver is named, so %d stands in; --driver chooses another",
             cuda_branch_for_level(driver->level));
}

bool stage_override(Scene *scene, const Words *gpus, const Words *drivers)
{
    size_t kept = 0;
    EACH (gpu, scene->gpus, scene->gpu_count) {
        Gpu checked = *gpu;
        if (gpu_from_target(gpu->real_target[0] ? gpu->real_target : gpu->target, &checked))
            scene->gpus[kept++] = checked;
    }
    scene->gpu_count = kept;
    if ((gpus->count && !override_gpus(scene, gpus)) ||
        (drivers->count && !override_driver(scene, drivers)))
        return false;
    if (!scene->gpu_count && !stage_has_nvidia(scene) && !scene->start_errors[API_HIP]) {
        complain(
            "replay needs a machine: a report or a log that names a GPU, or --gpu and --driver");
        return false;
    }
    assume_what_is_missing(scene);
    if (scene->gpu_count > SLOTS_MAX)
        return complain("at most %d GPUs can be simulated", SLOTS_MAX) == STATUS_OK;
    return true;
}

static void add_gpu(Text *into, const Gpu *gpu, bool is_filler)
{
    text_add(into, ";gpu=%s", gpu->target);
    if (is_filler)
        return;
    text_add(into, "%s", gpu->name[0] ? ",name=" : "");
    for (const char *at = gpu->name; *at; at++)
        text_append(into, strchr(ALPHANUMERIC " ()-./+_", *at) ? at : " ", 1);
    if ((gpu->uuid[0] || gpu->node) && consists_of(gpu->uuid, ALPHANUMERIC "-"))
        text_add(into, ",uuid=%s", gpu->uuid);
    if (gpu->memory_total >= MIB(1))
        text_add(into, ",mib=%u,free_mib=%u", (unsigned)smaller(gpu->memory_total >> 20, 1 << 20),
                 (unsigned)smaller(gpu->memory_free >> 20, 1 << 20));
    if (gpu->integrated)
        text_add(into, ",integrated=1");
    if (gpu->shared)
        text_add(into, ",fault=mps");
}

/* A trace has only the GPUs that the user's list showed. Each goes where its entry points, and the
 * places that the list passes over get a filler. */
static void add_gpus(const Scene *scene, ApiId api, Text *into)
{
    const Gpu *slots[SLOTS_MAX] = {0};
    const Gpu *first = NULL;
    size_t used = 0;
    Mask list = {0};
    mask_split(string_or_empty(pairs_string(scene->variables, lists[api])), &list);
    for (int pass = 0; pass < 2; pass++)
        EACH (gpu, scene->gpus, scene->gpu_count) {
            if (gpu->api != api)
                continue;
            const char *entry = (size_t)gpu->index < list.count ? list.entries[gpu->index] : "";
            const int wanted = scene->from_log  ? -1
                               : api == API_HIP ? gpu->node - 1
                                                : string_number(&entry);
            const bool has_place =
                wanted >= 0 && wanted < SLOTS_MAX && (!slots[wanted] || slots[wanted] == gpu);
            size_t slot = has_place ? (size_t)wanted : 0;
            if (has_place != (pass == 0))
                continue;
            while (slots[slot])
                slot++;
            slots[slot] = gpu;
            first = first ? first : gpu;
            used = slot >= used ? slot + 1 : used;
        }
    for (size_t i = 0; first && i < used; i++)
        add_gpu(into, slots[i] ? slots[i] : first, !slots[i]);
}

static void add_host(const Scene *scene, Text *into)
{
    const HostEvent *host = scene->host ? &scene->host->host : &(HostEvent){0};
    const char *module = string_or_empty(host->nvidia_module);
    const bool nvidia = stage_has_nvidia(scene);
    if (!scene->start_errors[nvidia ? API_CUDA : API_HIP])
        return;
    if (*module && strlen(module) < 32 && consists_of(module, "0123456789."))
        text_add(into, ";module=%s", module);
    text_add(into, ";no_nodes=%d;no_uvm=%d;container=%d;jetson=%d",
             pairs_number(host->nodes, nvidia ? "/dev/nvidiactl" : "/dev/kfd") != 0,
             pairs_number(host->nodes, "/dev/nvidia-uvm") != 0, host->container,
             clamp_count(host->jetson));
}

void stage_describe(const Scene *scene, Text *into)
{
    const Driver *driver = &scene->drivers[API_CUDA];
    if (stage_has_nvidia(scene)) {
        const int level = (int)smaller((uint64_t)driver->level, LEVEL(99, 0));
        text_add(into, "cuda=%d.%d", LEVEL_PARTS(level));
        if (driver->version[0] && consists_of(driver->version, "0123456789."))
            text_add(into, ";driver=%s", driver->version);
        else
            text_add(into, ";driver=%d", cuda_branch_for_level(level));
        if (scene->start_errors[API_CUDA])
            text_add(into, ";init=%d", scene->start_errors[API_CUDA]);
        if (scene->jit_missing)
            text_add(into, ";jit_missing=1");
    }
    add_host(scene, into);
    for (ApiId api = 0; api < API_COUNT; api++)
        add_gpus(scene, api, into);
}
