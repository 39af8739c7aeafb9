#include "analyzer/engine/cuda/jit.h"

enum { FULL_PERCENT = 90 };

bool jit_uses_ptx(const Process *process)
{
    EACH (compile, process->compiles, process->compile_count)
        if (compile->is_ptx)
            return true;
    EACH (record, process->gpus, process->gpu_count)
        if (record->gpu.api == API_CUDA &&
            process_judge(process, record, NULL).verdict == VERDICT_JIT)
            return true;
    return false;
}

const char *jit_cache_fault(const Process *process)
{
    const json_t *cache = process->jit_cache;
    unsigned hits = 0;
    unsigned misses = 0;
    EACH (compile, process->compiles, process->compile_count) {
        hits += compile->hits;
        misses += compile->is_ptx ? compile->misses : 0;
    }
    if (!cache || !jit_uses_ptx(process))
        return NULL;
    if (field_flag(cache, "disabled"))
        return "CUDA_CACHE_DISABLE turns the cache off";
    if (!field_flag(cache, "writable"))
        return *field_string(cache, "path") ? "its cache folder cannot be written"
                                            : "it has no home folder for the cache";
    const int64_t limit = field_number(cache, "limit");
    const bool full = field_number(cache, "size") >= limit / 100 * FULL_PERCENT;
    return (misses || !hits) && (limit < (int64_t)MIB(32) || (misses && full))
               ? "the cache is too small"
               : NULL;
}
