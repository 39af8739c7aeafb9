#include "core/cuda/tables.h"

#include <string.h>

const SmArchitecture sm_architectures[] = {
    {30, "Kepler", LEVEL(5, 0), 470, false},    {32, "Kepler", LEVEL(6, 0), 470, true},
    {35, "Kepler", LEVEL(5, 0), 470, false},    {37, "Kepler", LEVEL(6, 5), 470, false},
    {50, "Maxwell", LEVEL(6, 5), 580, false},   {52, "Maxwell", LEVEL(6, 5), 580, false},
    {53, "Maxwell", LEVEL(7, 0), 580, true},    {60, "Pascal", LEVEL(8, 0), 580, false},
    {61, "Pascal", LEVEL(8, 0), 580, false},    {62, "Pascal", LEVEL(8, 0), 580, true},
    {70, "Volta", LEVEL(9, 0), 580, false},     {72, "Volta", LEVEL(10, 0), 580, true},
    {75, "Turing", LEVEL(10, 0), 0, false},     {80, "Ampere", LEVEL(11, 0), 0, false},
    {86, "Ampere", LEVEL(11, 1), 0, false},     {87, "Ampere", LEVEL(11, 4), 0, true},
    {88, "Ampere", LEVEL(13, 0), 0, true},      {89, "Ada", LEVEL(11, 8), 0, false},
    {90, "Hopper", LEVEL(11, 8), 0, false},     {100, "Blackwell", LEVEL(12, 8), 0, false},
    {101, "Blackwell", LEVEL(12, 8), 0, true},  {103, "Blackwell", LEVEL(12, 9), 0, false},
    {107, "Rubin", LEVEL(13, 4), 0, false},     {110, "Blackwell", LEVEL(13, 0), 0, true},
    {120, "Blackwell", LEVEL(12, 8), 0, false}, {121, "Blackwell", LEVEL(12, 9), 0, false},
};
const size_t sm_architecture_count = COUNT(sm_architectures);

const CudaRelease cuda_releases[] = {
    {LEVEL(9, 0), LEVEL(6, 0), 384},  {LEVEL(9, 1), LEVEL(6, 1), 390},
    {LEVEL(9, 2), LEVEL(6, 2), 396},  {LEVEL(10, 0), LEVEL(6, 3), 410},
    {LEVEL(10, 1), LEVEL(6, 4), 418}, {LEVEL(10, 2), LEVEL(6, 5), 440},
    {LEVEL(11, 0), LEVEL(7, 0), 450}, {LEVEL(11, 1), LEVEL(7, 1), 455},
    {LEVEL(11, 2), LEVEL(7, 2), 460}, {LEVEL(11, 3), LEVEL(7, 3), 465},
    {LEVEL(11, 4), LEVEL(7, 4), 470}, {LEVEL(11, 5), LEVEL(7, 5), 495},
    {LEVEL(11, 6), LEVEL(7, 6), 510}, {LEVEL(11, 7), LEVEL(7, 7), 515},
    {LEVEL(11, 8), LEVEL(7, 8), 520}, {LEVEL(12, 0), LEVEL(8, 0), 525},
    {LEVEL(12, 1), LEVEL(8, 1), 530}, {LEVEL(12, 2), LEVEL(8, 2), 535},
    {LEVEL(12, 3), LEVEL(8, 3), 545}, {LEVEL(12, 4), LEVEL(8, 4), 550},
    {LEVEL(12, 5), LEVEL(8, 5), 555}, {LEVEL(12, 6), LEVEL(8, 5), 560},
    {LEVEL(12, 7), LEVEL(8, 6), 565}, {LEVEL(12, 8), LEVEL(8, 7), 570},
    {LEVEL(12, 9), LEVEL(8, 8), 575}, {LEVEL(13, 0), LEVEL(9, 0), 580},
    {LEVEL(13, 1), LEVEL(9, 1), 590}, {LEVEL(13, 2), LEVEL(9, 2), 595},
    {LEVEL(13, 3), LEVEL(9, 3), 610}, {LEVEL(13, 4), LEVEL(9, 4), 615},
    {LEVEL(13, 5), LEVEL(9, 5), 620},
};
const size_t cuda_release_count = COUNT(cuda_releases);

static const CudaRelease *const newest = &cuda_releases[COUNT(cuda_releases) - 1];

bool sm_parse(const char *text, SmTarget *target)
{
    const char *at = strchr(text, '_');
    if (!at || !(string_starts(text, "sm_") || string_starts(text, "compute_")))
        return false;
    at++;
    target->number = string_number(&at);
    target->variant = *at == 'a' ? SM_EXACT : *at == 'f' ? SM_FAMILY : SM_PLAIN;
    return target->number >= 10 && target->number <= SM_NUMBER_MAX &&
           !at[target->variant != SM_PLAIN];
}

void sm_format(SmTarget target, char text[static TARGET_MAX])
{
    /* Called for every fatbin entry, where snprintf would cost as much as the read. */
    char *at = stpcpy(text, "sm_");
    for (int unit = 1000; unit; unit /= 10)
        if (target.number >= unit || unit == 1)
            *at++ = (char)('0' + target.number / unit % 10);
    if (target.variant != SM_PLAIN)
        *at++ = target.variant == SM_EXACT ? 'a' : 'f';
    *at = '\0';
}

const SmArchitecture *sm_architecture(int number)
{
    EACH (architecture, sm_architectures, sm_architecture_count)
        if (architecture->number == number)
            return architecture;
    return NULL;
}

const SmArchitecture *driver_lacks_gpu(const Driver *driver, const Gpu *gpu)
{
    SmTarget sm;
    const SmArchitecture *known =
        driver->level && sm_parse(gpu->target, &sm) ? sm_architecture(sm.number) : NULL;
    const int branch = cuda_branch_for_level(driver->level);
    const bool dropped = known && known->last_branch && (!branch || branch > known->last_branch);
    return known && (dropped || driver->level < known->first_level) ? known : NULL;
}

int cuda_newest_level(void)
{
    return newest->level;
}

int cuda_level_for_ptx(int ptx)
{
    EACH (release, cuda_releases, cuda_release_count)
        if (release->ptx >= ptx)
            return release->level;
    /* Within a major version, PTX and CUDA count up together. */
    return LEVEL_MAJOR(ptx) == LEVEL_MAJOR(newest->ptx) ? newest->level + ptx - newest->ptx : 0;
}

int cuda_level_for_runtime(int runtime)
{
    return runtime < LEVEL(11, 0) ? runtime : LEVEL(LEVEL_MAJOR(runtime), 0);
}

int cuda_branch_for_level(int level)
{
    EACH (release, cuda_releases, cuda_release_count)
        if (release->level >= level)
            return release->branch;
    return 0;
}

int cuda_level_for_driver(const char *version)
{
    const int branch = string_number(&version);
    int level = 0;
    EACH (release, cuda_releases, cuda_release_count)
        if (release->branch <= branch)
            level = release->level;
    return branch <= newest->branch ? level : 0;
}

void cuda_describe_driver(int level, Text *into)
{
    const int branch = cuda_branch_for_level(level);
    if (branch)
        text_add(into, "driver %d", branch);
    else
        text_add(into, "a driver for CUDA %d.%d", LEVEL_PARTS(level));
}
