#include "analyzer/engine/apis/lore.h"

const ApiLore *lore_of(ApiId api)
{
    static const ApiLore *const all[API_COUNT] = {
#define X(name, folder) &folder##_lore,
        APIS(X)
#undef X
    };
    return all[api];
}

bool lore_driver_lacks_gpu(const Driver *driver, const Gpu *gpu)
{
    const DriverLore *drivers = lore_of(gpu->api)->drivers;
    return drivers->lacks_gpu && drivers->lacks_gpu(driver, gpu);
}

bool lore_is_device_list(const char *name)
{
    for (ApiId api = 0; api < API_COUNT; api++)
        for (const char *const *list = lore_of(api)->start->lists; *list; list++)
            if (string_equal(*list, name))
                return true;
    return false;
}

int driver_take_version(const char *version, Driver *driver)
{
    version += strspn(version, " -");
    if (version[strspn(version, "0123456789.")] || strlen(version) >= sizeof driver->version)
        return -1;
    *driver = (Driver){0};
    STRING_SET(driver->version, version);
    return string_number(&version);
}
