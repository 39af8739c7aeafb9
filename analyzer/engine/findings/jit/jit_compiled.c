#include "analyzer/engine/cuda/jit.h"
#include "analyzer/engine/findings/clues.h"

#include <stdlib.h>

enum { SLOW_US = 10000000 };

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

static void predict(const Inquiry *inquiry, const GpuRecord *record)
{
    const Library *library = NULL;
    const Judgement judgement = process_judge(inquiry->process, record, &library);
    if (judgement.verdict != VERDICT_JIT || !library ||
        process_runtime_too_new(inquiry->process, record->gpu.api))
        return;
    Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
    clue_gpu(finding, inquiry->process, record);
    clue_code(finding, library->path, &library->code);
    char *reason = judgement.image->kind == KIND_PTX
                       ? string_new("compiled at load from the PTX for %s", judgement.image->target)
                       : string_new("compiled at load from SPIR-V");
    finding_outcome(finding, VERDICT_JIT, OBSTACLE_OWN_CODE, reason);
    free(reason);
}

static void report_compiles(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    const char *fault = jit_cache_fault(process);
    Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, "");
    int64_t total = 0;
    EACH (compile, process->compiles, process->compile_count) {
        total += compile->us;
        clue_compile(finding, compile);
    }
    add_duration(&finding->summary, total);
    text_add(&finding->summary, " of start-up was JIT%s%s", fault ? ", and it will recur: " : "",
             fault ? fault : "");
    finding->weight = total;
    if (total >= SLOW_US)
        finding->severity = SEVERITY_WARNING;
}

static void rule(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (process->compile_count)
        report_compiles(inquiry);
    else if (process->from != FROM_LOG)
        EACH (record, process->gpus, process->gpu_count)
            predict(inquiry, record);
}

static const SignRow signs[] = {
    {"requires cuda_version >=", SIGN_LIKELY,
     "Found GPU0 Tesla V100 which requires CUDA_VERSION >= 9000 for optimal performance and fast "
     "startup time"},
    {"not built with cuda kernel binaries compatible", SIGN_LIKELY,
     "TensorFlow was not built with CUDA kernel binaries compatible with compute capability 12.0."},
    {"will be jit-compiled from ptx", SIGN_LIKELY,
     "CUDA kernels will be jit-compiled from PTX, which could take 30 minutes or longer."},
};

const Cause cause_jit_compiled = {
    .id = "jit-compiled",
    .severity = SEVERITY_INFO,
    .summary = "GPU code is compiled when it is loaded",
    .explanation =
        "The program has no machine code for this GPU, so the driver compiles its PTX or SPIR-V, "
        "or the program uses a run-time compiler. That works, but can add minutes to a start whose "
        "result is not cached. From ten seconds on it is a warning.",
    .fix =
        "nothing, if start-up is fast enough; a build for this GPU's own architecture needs no JIT",
    .signs = ROWS(signs),
    .rule = rule,
};
