/* Findings about code that is compiled when it is loaded. */
#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"

#include <stdlib.h>
#include <string.h>

enum { SLOW_US = 10000000, FULL_PERCENT = 90 };

static bool uses_ptx(const Process *process)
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

/* Why compiled PTX will not be there next time, or NULL. */
static const char *cache_fault(const Process *process)
{
    const json_t *cache = process->jit_cache;
    unsigned hits = 0;
    unsigned misses = 0;
    EACH (compile, process->compiles, process->compile_count) {
        hits += compile->hits;
        misses += compile->is_ptx ? compile->misses : 0;
    }
    if (!cache || !uses_ptx(process))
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

static void add_duration(Text *text, int64_t us)
{
    if (us >= SLOW_US)
        text_add(text, "%lld s", (long long)us / 1000000);
    else if (us >= 1000000)
        text_add(text, "%.1f s", (double)us / 1e6);
    else
        text_add(text, "%lld ms", (long long)us / 1000);
}

static void clue_compile(Finding *finding, const Compile *compile)
{
    Text text = {0};
    text_add(&text, "%s: ", *compile->origin ? compile->origin : compile->call);
    add_duration(&text, compile->us);
    if (compile->is_ptx)
        text_add(&text, " from PTX %d.%d", LEVEL_PARTS(compile->version));
    if (compile->target[0])
        text_add(&text, " for %s", compile->target);
    if (compile->gpu >= 0)
        text_add(&text, " on GPU %d", compile->gpu);
    text_add(&text, "; cache: %u hit, %u missed, %u unknown", compile->hits, compile->misses,
             compile->unknown);
    finding_clue_about(finding, "compile", text.data, text.data);
    text_free(&text);
}

void rule_jit(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const char *fault = cache_fault(process);
    int64_t total = 0;
    EACH (compile, process->compiles, process->compile_count) {
        total += compile->us;
        clue_compile(finding_open(inquiry, CONFIDENCE_CONFIRMED, ""), compile);
    }
    EACH (record, process->gpus, process->compile_count || process->log ? 0 : process->gpu_count) {
        const Library *library = NULL;
        if (process_judge(process, record, &library).verdict != VERDICT_JIT || !library ||
            process_runtime_too_new(process))
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
        clue_gpu(finding, process, record);
        clue_code(finding, library->path, &library->code);
    }
    if (!process->compile_count)
        return;
    Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, "");
    add_duration(&finding->summary, total);
    text_add(&finding->summary, " of start-up was JIT%s%s", fault ? ", and it will recur: " : "",
             fault ? fault : "");
    finding->weight = total;
    if (total >= SLOW_US)
        finding->severity = SEVERITY_WARNING;
}

void rule_jit_cache(const Inquiry *inquiry)
{
    const json_t *cache = inquiry->process->jit_cache;
    const char *fault = cache_fault(inquiry->process);
    if (!fault)
        return;
    Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, fault);
    text_add(&finding->summary, "this program compiles its GPU code at every start, because %s",
             fault);
    finding_clue(finding, "cache", "%s: %lld of %lld MiB used", field_string(cache, "path"),
                 (long long)field_number(cache, "size") >> 20,
                 (long long)field_number(cache, "limit") >> 20);
    text_add(&finding->fix, "%s",
             field_flag(cache, "disabled") ? "unset CUDA_CACHE_DISABLE"
             : field_flag(cache, "writable")
                 ? "set CUDA_CACHE_MAXSIZE=4294967296"
                 : "set CUDA_CACHE_PATH to a folder that the program can write and that lasts");
}

void rule_jit_disabled(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const char *name = process_variable(process, "CUDA_DISABLE_PTX_JIT") ? "CUDA_DISABLE_PTX_JIT"
                                                                         : "CUDA_DISABLE_JIT";
    if (string_equal(process_variable(process, name), "1") && uses_ptx(process))
        finding_clue(finding_open(inquiry, CONFIDENCE_LIKELY, ""), "setting",
                     "%s=1, and the program has only PTX for this GPU", name);
}

void rule_nvrtc(const Inquiry *inquiry)
{
    enum { NVRTC_INVALID_OPTION = 5 };
    const Process *process = inquiry->process;
    EACH (failure, process->failures, process->failure_count) {
        SmTarget wanted;
        if (!string_equal(failure->call.name, "nvrtcCompileProgram") ||
            failure->result != NVRTC_INVALID_OPTION || !sm_parse(failure->call.target, &wanted))
            continue;
        Text known = {0};
        bool listed = false;
        size_t i = 0;
        json_t *number = NULL;
        json_array_foreach (json_object_get(failure->leave, "supported"), i, number) {
            listed |= json_integer_value(number) == wanted.number;
            text_add(&known, " sm_%d", (int)json_integer_value(number));
        }
        if (!listed) {
            Finding *finding =
                finding_open(inquiry, known.length ? CONFIDENCE_CONFIRMED : CONFIDENCE_LIKELY,
                             failure->call.target);
            const Library *library = process_library(process, "libnvrtc");
            finding_clue(finding, "proof", "NVRTC refused to compile for %s", failure->call.target);
            if (library && known.length)
                finding_clue(finding, "NVRTC", "%s knows%s", library->path, known.data);
        }
        text_free(&known);
    }
}

void rule_older_code(const Inquiry *inquiry)
{
    static const struct {
        int from;
        const char *name;
    } features[] = {{60, "FP16"}, {61, "DP4A"}, {70, "tensor cores"}};
    const Process *process = inquiry->process;
    EACH (record, process->gpus, process->log ? 0 : process->gpu_count) {
        const Library *library = NULL;
        const Judgement judgement = process_judge(process, record, &library);
        SmTarget gpu;
        SmTarget code;
        if (judgement.verdict > VERDICT_JIT || !judgement.image || !library ||
            !sm_parse(record->gpu.target, &gpu) || !sm_parse(judgement.image->target, &code))
            continue;
        Text lacking = {0};
        EACH (feature, features, COUNT(features))
            if (code.number < feature->from && feature->from <= gpu.number) {
                text_separate(&lacking, ", ");
                text_add(&lacking, "%s", feature->name);
            }
        if (lacking.length) {
            Finding *finding = finding_open(inquiry, CONFIDENCE_POSSIBLE, record->gpu.target);
            finding->severity = SEVERITY_WARNING;
            clue_gpu(finding, process, record);
            clue_code(finding, library->path, &library->code);
            finding_clue(finding, "chosen", "the code for %s, which lacks %s",
                         judgement.image->target, lacking.data);
        }
        text_free(&lacking);
    }
}
