#include "shim/announce.h"

#include "core/cuda/types.h"
#include "core/errors.h"
#include "core/hash.h"
#include "shim/host.h"
#include "shim/jit_cache.h"
#include "shim/notice.h"
#include "shim/trace.h"

void announce_driver(ApiId api, const char *path, const Driver *driver)
{
    record_driver(&trace_recorder, api, path, driver);
    Text line = {0};
    text_add(&line, api == API_HIP ? "runtime " : "driver ");
    driver_describe(api, driver, &line);
    text_add(&line, ": %s", path);
    notice_info(&line);
}

void announce_runtime(const char *path, int level, const char *version)
{
    record_runtime(&trace_recorder, path, level, version);
    Text line = {0};
    if (version[0])
        text_add(&line, "runtime %s: %s", version, path);
    else
        text_add(&line, "runtime %d.%d or later, inside %s", LEVEL_PARTS(level), path);
    notice_info(&line);
}

void announce_library(const Library *library)
{
    record_library(&trace_recorder, library);
    if (library->code.count || library->code.damage[0]) {
        Text line = {0};
        text_add(&line, "code in %s: ", library->path);
        code_describe(&library->code, &line);
        notice_info(&line);
    }
}

void announce_plan(const Plan *plan, const Program *program, const Probe *probe)
{
    const Machine *machine = &plan->listing.machine;
    record_plan(&trace_recorder, plan, program, probe);
    for (size_t i = 0; i < machine->count; i++) {
        const Gpu *gpu = &machine->gpus[i];
        Text line = {0};
        gpu_title(gpu, &line);
        text_add(&line, " at %s", gpu->pci);
        notice_info(&line);
        const Library *library = plan->rulings[i].library;
        if (plan_describe(plan, i, &line))
            notice_problem_about(
                hash_string(hash_string(HASH_START, gpu->pci), library ? library->path : NULL),
                &line);
        if (gpu->api == API_CUDA && plan->rulings[i].judgement.verdict == VERDICT_JIT)
            jit_cache_trace();
    }
}

void announce_init_failure(ApiId api, int result)
{
    if (host_first_time(hash_string(HASH_START, "host")))
        record_host(&trace_recorder);
    /* Many a healthy program asks for a GPU on a machine that has none. */
    if (api != API_CUDA || result == CU_NO_DEVICE || result == CU_INVALID_VALUE)
        return;
    Text line = {0};
    text_add(&line, "the NVIDIA driver did not start: ");
    error_describe(api, result, &line);
    notice_problem(&line);
}
