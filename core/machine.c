#include "core/machine.h"

#include "core/cuda/tables.h"

const char *const api_keys[API_COUNT] = {"nvidia", "amd"};

void gpu_describe(const Gpu *gpu, Text *into)
{
    if (gpu->name[0])
        text_add(into, "%s, ", gpu->name);
    SmTarget sm;
    if (sm_parse(gpu->target, &sm))
        text_add(into, "compute %d.%d", sm.number / 10, sm.number % 10);
    else if (gpu->real_target[0])
        text_add(into, "%s posing as %s", gpu->real_target, gpu->target);
    else
        text_add(into, "%s", gpu->target[0] ? gpu->target : "unknown architecture");
    if (gpu->integrated)
        text_add(into, ", integrated");
    if (gpu->memory_total >= MIB(1536))
        text_add(into, ", %u GiB", (unsigned)((gpu->memory_total + MIB(512)) >> 30));
    else if (gpu->memory_total)
        text_add(into, ", %u MiB", (unsigned)(gpu->memory_total >> 20));
}

void gpu_title(const Gpu *gpu, Text *into)
{
    text_add(into, "GPU %d (", gpu->index);
    gpu_describe(gpu, into);
    text_add(into, ")");
}

void driver_describe(ApiId api, const Driver *driver, Text *into)
{
    if (api == API_HIP)
        text_add(into, "HIP %s", driver->version[0] ? driver->version : "of unknown version");
    else if (driver->version[0] && driver->level)
        text_add(into, "%s (CUDA %d.%d)", driver->version, LEVEL_PARTS(driver->level));
    else if (driver->level)
        text_add(into, "for CUDA %d.%d", LEVEL_PARTS(driver->level));
    else
        text_add(into, "%s", driver->version[0] ? driver->version : "of unknown version");
}

bool gpu_same(const Gpu *a, const Gpu *b)
{
    return a->api == b->api && string_equal(a->uuid, b->uuid) && string_equal(a->pci, b->pci) &&
           string_equal(a->target, b->target);
}

int level_parse(const char *version)
{
    const int major = string_number(&version);
    if (major <= 0 || major > 99)
        return 0;
    const int minor = *version++ == '.' ? string_number(&version) : 0;
    return LEVEL(major, minor > 0 && minor < 100 ? minor : 0);
}
