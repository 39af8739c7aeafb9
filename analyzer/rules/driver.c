/* Findings about a driver that does not start, or does not suit the runtime. */
#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"
#include "core/cuda/types.h"

#include <stdlib.h>

void rule_runtime_too_new(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const Stack *stack = &process->stacks[API_CUDA];
    const int major = LEVEL_MAJOR(process->runtime.level);
    if (!process_runtime_too_new(process))
        return;
    char key[16];
    STRING_FORMAT(key, "%d", major);
    Finding *finding = finding_open(
        inquiry,
        stack->init == INIT_NOT_CALLED && process->pid ? CONFIDENCE_CONFIRMED : CONFIDENCE_LIKELY,
        key);
    clue_driver(finding, process, API_CUDA);
    if (process->runtime.path && *process->runtime.path)
        finding_clue(finding, "runtime", "%s", process->runtime.path);
    if (stack->init == INIT_NOT_CALLED && process->pid)
        finding_clue(finding, "proof",
                     "the runtime loaded the driver, and stopped without initialising it");
    fix_driver(&finding->fix, cuda_level_for_runtime(process->runtime.level),
               process->gpu_count ? &process->gpus->gpu : NULL);
    text_add(&finding->fix, ", or use a build for CUDA %d", LEVEL_MAJOR(stack->driver.level));
    const Library *backend = process_own_library(process, API_CUDA);
    if (backend)
        about_backend(finding, process, backend->path, NULL);
}

void rule_call_failed(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    EACH (failure, process->failures, is_explained(inquiry) ? 0 : process->failure_count) {
        const Call *call = &failure->call;
        if (!call->own || !call->has_code || failure->recovered ||
            failure->result == CU_OUT_OF_MEMORY)
            continue;
        char *key = string_new("%s|%d", call->name, failure->result);
        Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, key);
        free(key);
        const GpuRecord *record = process_gpu(process, call->api, call->gpu);
        if (record)
            clue_gpu(finding, process, record);
        clue_driver(finding, process, call->api);
        clue_code(finding, call->origin, &call->code);
        clue_failure(finding, "proof", failure);
    }
}
