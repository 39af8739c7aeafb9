#include "analyzer/engine/cuda/lore.h"
#include "core/cuda/tables.h"

enum { FIRST_BRANCH = 100, LAST_BRANCH = 9999 };

/* "535", "535.288.01" or "R535". */
static bool parse(const char *words, Driver *driver)
{
    const char *version = words + (*words == 'r' || *words == 'R');
    const int branch = driver_take_version(version, driver);
    if (branch < FIRST_BRANCH || branch > LAST_BRANCH)
        return false;
    /* A driver past the table is at least the newest in it, and one before it older than all. */
    driver->level = cuda_level_for_driver(driver->version);
    if (!driver->level)
        driver->level = branch > cuda_releases->branch ? cuda_newest_level() : LEVEL(8, 0);
    return true;
}

static void correct(const char *words, Text *into)
{
    const int level = level_parse(words);
    const int branch = cuda_branch_for_level(level);
    if (branch && level >= LEVEL(10, 0) && LEVEL_MAJOR(level) <= LEVEL_MAJOR(cuda_newest_level()))
        text_add(into, "--driver takes the driver's own number; CUDA %s came with driver %d", words,
                 branch);
}

static char *label(const Driver *driver)
{
    if (driver->version[0])
        return string_new("%s", driver->version);
    const int branch = cuda_branch_for_level(driver->level);
    return branch ? string_new("%d", branch) : string_new("CUDA %d.%d", LEVEL_PARTS(driver->level));
}

static int level_at(size_t at)
{
    return at < cuda_release_count ? cuda_releases[at].level : 0;
}

static bool lacks_gpu(const Driver *driver, const Gpu *gpu)
{
    return driver_lacks_gpu(driver, gpu) != NULL;
}

static bool is_past_tables(const Driver *driver)
{
    return driver->level >= cuda_newest_level() && driver->version[0] &&
           !cuda_level_for_driver(driver->version);
}

const DriverLore cuda_drivers = {
    .word = "driver ",
    .plural = "drivers ",
    .example = "535 or 535.288.01",
    .parse = parse,
    .correct = correct,
    .label = label,
    .describe_level = cuda_describe_driver,
    .level_at = level_at,
    .lacks_gpu = lacks_gpu,
    .is_past_tables = is_past_tables,
};
