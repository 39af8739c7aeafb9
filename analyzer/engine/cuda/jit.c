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
    const JitCacheEvent *cache = FACTS(process, jit_cache);
    unsigned hits = 0;
    unsigned misses = 0;
    EACH (compile, process->compiles, process->compile_count) {
        hits += compile->hits;
        misses += compile->is_ptx ? compile->misses : 0;
    }
    if (!process_has_event(process, EVENT_jit_cache) || !jit_uses_ptx(process))
        return NULL;
    if (cache->disabled)
        return "CUDA_CACHE_DISABLE turns the cache off";
    if (!cache->writable)
        return *cache->path ? "its cache folder cannot be written"
                            : "it has no home folder for the cache";
    const int64_t limit = cache->limit;
    const bool full = cache->size >= limit / 100 * FULL_PERCENT;
    return (misses || !hits) && (limit < (int64_t)MIB(32) || (misses && full))
               ? "the cache is too small"
               : NULL;
}
