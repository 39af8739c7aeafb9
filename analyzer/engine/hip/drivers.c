#include "analyzer/engine/hip/lore.h"

enum { FIRST_MAJOR = 3, LAST_MAJOR = 9 };

/* "6.3" or "ROCm 6.3". */
static bool parse(const char *words, Driver *driver)
{
    const int major =
        driver_take_version(words + (strncasecmp(words, "rocm", 4) == 0 ? 4 : 0), driver);
    if (major < FIRST_MAJOR || major > LAST_MAJOR)
        return false;
    driver->level = level_parse(driver->version);
    return true;
}

static void describe_level(int level, Text *into)
{
    text_add(into, "ROCm %d.%d", LEVEL_PARTS(level));
}

static char *label(const Driver *driver)
{
    return driver->version[0] ? string_new("ROCm %s", driver->version)
                              : string_new("ROCm %d.%d", LEVEL_PARTS(driver->level));
}

static int level_at(size_t at)
{
    static const int levels[] = {LEVEL(5, 2), LEVEL(5, 7), LEVEL(6, 0), LEVEL(6, 1),
                                 LEVEL(6, 2), LEVEL(6, 3), LEVEL(6, 4), LEVEL(7, 0)};
    return at < COUNT(levels) ? levels[at] : 0;
}

const DriverLore hip_drivers = {
    .word = "",
    .plural = "",
    .example = "6.3",
    .parse = parse,
    .label = label,
    .describe_level = describe_level,
    .level_at = level_at,
    .has_older_levels = true,
};
