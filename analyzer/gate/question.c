#include "analyzer/base/gpu_names.h"
#include "analyzer/base/message.h"
#include "analyzer/gate/gate.h"
#include "analyzer/sources/input/scene.h"
#include "core/cuda/tables.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BRANCH = 100, LAST_BRANCH = 9999, FIRST_ROCM = 3, LAST_ROCM = 9 };

bool driver_from_words(const char *words, ApiId *api, Driver *driver)
{
    const char *version =
        words + (strncasecmp(words, "rocm", 4) == 0 ? 4 : words[0] == 'r' || words[0] == 'R');
    version += strspn(version, " -");
    const char *cursor = version;
    const int major = string_number(&cursor);
    *driver = (Driver){0};
    *api = major < FIRST_BRANCH ? API_HIP : API_CUDA;
    if (cursor[strspn(cursor, "0123456789.")] || strlen(version) >= sizeof driver->version ||
        major > LAST_BRANCH ||
        (major < FIRST_BRANCH && (major < FIRST_ROCM || major > LAST_ROCM))) {
        const int branch = major > LAST_ROCM && major < FIRST_BRANCH
                               ? cuda_branch_for_level(level_parse(version))
                               : 0;
        if (branch && major <= LEVEL_MAJOR(cuda_newest_level()))
            complain("--driver takes the driver's own number; CUDA %s came with driver %d", version,
                     branch);
        else
            complain(
                "\"%s\" is no driver version; give one such as 535 or 535.288.01, or for AMD 6.3",
                words);
        return false;
    }
    STRING_SET(driver->version, version);
    /* A driver past the table is at least the newest in it, and one before it older than all. */
    const int known = cuda_level_for_driver(version);
    driver->level = *api == API_HIP                 ? level_parse(version)
                    : known                         ? known
                    : major > cuda_releases->branch ? cuda_newest_level()
                                                    : LEVEL(8, 0);
    return true;
}

static void add_gpu(Question *question, const Gpu *gpu)
{
    EACH (known, question->gpus, question->gpu_count)
        if (string_equal(known->target, gpu->target) && string_equal(known->name, gpu->name))
            return;
    *LIST_ADD(question->gpus, question->gpu_count) = *gpu;
}

/* What the flags give stands; the machine fills in the rest. */
static bool read_machine(const char *path, Question *question)
{
    Scene scene = {0};
    bool ok = scene_read(path, &scene) == STATUS_OK;
    const bool has_gpus = question->gpu_count;
    EACH (gpu, scene.gpus, scene.gpu_count)
        if (!has_gpus && gpu->target[0])
            add_gpu(question, gpu);
    for (ApiId api = 0; api < API_COUNT; api++)
        if (!question->drivers[api].count && scene.drivers[api].level)
            *LIST_ADD(question->drivers[api].items, question->drivers[api].count) =
                scene.drivers[api];
    if (ok && !question->gpu_count) {
        complain("%s names no GPU; add --gpu", path);
        ok = false;
    }
    scene_free(&scene);
    return ok;
}

bool question_read(const Words *gpus, const Words *drivers, const Words *fail_on,
                   const char *machine, Question *question)
{
    bool ok = true;
    EACH (word, gpus->items, gpus->count) {
        Gpu gpu;
        Text problem = {0};
        if (gpu_from_words(*word, &gpu, &problem))
            add_gpu(question, &gpu);
        else
            ok = complain("%s", text_string(&problem)) == STATUS_OK;
        text_free(&problem);
    }

    EACH (word, drivers->items, drivers->count) {
        ApiId api = API_CUDA;
        Driver driver;
        if (driver_from_words(*word, &api, &driver))
            *LIST_ADD(question->drivers[api].items, question->drivers[api].count) = driver;
        else
            ok = false;
    }

    question->fail_from = VERDICT_INCOMPATIBLE;
    EACH (word, fail_on->items, fail_on->count) {
        const Verdict verdict =
            (Verdict)string_index(*word, verdict_names, VERDICT_COUNT, VERDICT_NO_CODE);
        if (verdict < VERDICT_JIT)
            ok = complain("--fail-on takes incompatible, partial, unknown or jit, not \"%s\"",
                          *word) == STATUS_OK;
        else if (verdict < question->fail_from)
            question->fail_from = verdict;
    }
    return ok && (!machine || read_machine(machine, question));
}

void question_free(Question *question)
{
    free(question->gpus);
    EACH (drivers, question->drivers, API_COUNT)
        free(drivers->items);
}
