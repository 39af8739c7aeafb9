#include "core/mask.h"

#include "sim/cuda/driver.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>

static Mask mask;

static void check_narrowing(const char *value, const char *hiding, const char *expected)
{
    bool hidden[GPU_MAX] = {0};
    for (size_t i = 0; hiding[i]; i++)
        hidden[i] = hiding[i] == 'x';
    Text narrowed = {0};
    CHECK(mask_of(value, strlen(hiding), &mask));
    const Order order = mask_order(hidden, mask.count);
    mask_write(&mask, &order, &narrowed);
    CHECK_TEXT(text_string(&narrowed), expected);
    text_free(&narrowed);
}

TEST(the_last_gpu_fills_a_hole)
{
    check_narrowing(NULL, "x..", "2,1");
    check_narrowing(NULL, "..x", "0,1");
    check_narrowing(NULL, "x.x.", "3,1");
    check_narrowing(NULL, "xx..", "3,2");
    check_narrowing(NULL, "x.xx", "1");
    check_narrowing(NULL, "xx", "-1");
    check_narrowing("2,0,1", ".x.", "2,1");
    check_narrowing("GPU-ab,GPU-cd", "x.", "GPU-cd");
    check_narrowing("0, +2,-1,1", "x.", " +2");
    CHECK(!mask_of("0", 2, &mask));
}

static void random_list(const Description *machine, Text *list)
{
    for (uint32_t left = random_below(6); left; left--) {
        const uint32_t index = random_below(7);
        const uint32_t form = random_below(12);
        text_separate(list, ",");
        if (form < 3)
            text_add(list, "%.*s", (int)(5 + random_below(40)), machine->gpus[index].gpu.uuid);
        else
            text_add(list, "%s%u%s",
                     form == 3   ? " "
                     : form == 4 ? "+"
                     : form == 5 ? "-"
                                 : "",
                     index, form == 6 ? "gpu" : "");
    }
}

TEST(a_narrowed_mask_shows_just_the_working_gpus_of_the_users)
{
    static Description machine;
    Text problem = {0};
    CHECK(
        description_parse("driver=575;gpu=sm_61;gpu=sm_70;gpu=sm_75;gpu=sm_80;gpu=sm_86;gpu=sm_89",
                          &machine, &problem));
    for (int round = 0; round < 20000; round++) {
        Text list = {0};
        Text narrowed = {0};
        random_list(&machine, &list);
        if (round % 10)
            setenv("CUDA_VISIBLE_DEVICES", text_string(&list), 1);
        else
            unsetenv("CUDA_VISIBLE_DEVICES");
        const SimGpu *before[GPU_MAX];
        const SimGpu *after[GPU_MAX];
        const size_t count = sim_apply_mask(&machine, before);
        bool hidden[GPU_MAX] = {0};
        size_t working = 0;
        for (size_t i = 0; i < count; i++)
            working += !(hidden[i] = random_below(3) == 0);

        CHECK(mask_of(getenv("CUDA_VISIBLE_DEVICES"), count, &mask));
        const Order order = mask_order(hidden, count);
        for (size_t at = 0; at < order.count; at++)
            mask_respell(&mask, &order, at, before[order.from[at]]->gpu.uuid);
        mask_write(&mask, &order, &narrowed);
        setenv("CUDA_VISIBLE_DEVICES", text_string(&narrowed), 1);
        const size_t shown = sim_apply_mask(&machine, after);
        CHECK_THAT(shown == working, "%s became %s", text_string(&list), text_string(&narrowed));
        for (size_t at = 0; at < shown; at++)
            CHECK(after[at] == before[order.from[at]] && !hidden[order.from[at]] &&
                  (hidden[at] || order.from[at] == at));
        text_free(&list);
        text_free(&narrowed);
    }
    unsetenv("CUDA_VISIBLE_DEVICES");
}
