#include "core/machine.h"

#include "core/api.h"

void gpu_describe(const Gpu *gpu, Text *into)
{
    if (gpu->name[0])
        text_add(into, "%s, ", gpu->name);
    if (gpu->target[0])
        api_of(gpu->api)->describe_target(gpu, into);
    else
        text_put(into, "unknown architecture");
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
    api_of(api)->describe_driver(driver, into);
}

void driver_from_path(const char *path, Driver *driver)
{
    path_version(path, driver->version, sizeof driver->version);
    driver->level = level_parse(driver->version);
}

void machine_copy(const Machine *from, Machine *to)
{
    memcpy(to, from, offsetof(Machine, gpus) + from->count * sizeof *from->gpus);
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
