#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"
#include "core/errors.h"

#include <stdlib.h>

void clue_gpu(Finding *finding, const Process *process, const GpuRecord *record)
{
    char label[16];
    STRING_FORMAT(label, "GPU %d", record->gpu.index);
    Text text = {0};
    gpu_describe(&record->gpu, &text);
    if (record->action == ACTION_HIDE)
        text_add(&text, ": hidden");
    else if (record->action != ACTION_NONE && process->pid)
        text_add(&text, ": not hidden, because %s", action_clause(record->action));
    char *subject = string_new("%s|%s|%d", record->gpu.pci, record->gpu.target,
                               record->gpu.pci[0] ? 0 : record->gpu.index);
    finding_clue_about(finding, label, subject, text_string(&text));
    free(subject);
    text_free(&text);

    const ProbeState probe = process->stacks[record->gpu.api].probe;
    if (record->action != ACTION_KEEP_UNCONFIRMED)
        return;
    if (record->answer.error)
        error_describe(record->gpu.api, record->answer.error, &text);
    finding_clue(finding, "probe", "%s%s",
                 record->answer.error       ? "it got no further than "
                 : probe == PROBE_TIMED_OUT ? "it did not answer in time"
                                            : "it could not start, or ended without an answer",
                 text_string(&text));
    text_free(&text);
}

void clue_driver(Finding *finding, const Process *process, ApiId api)
{
    const Driver *driver = &process->stacks[api].driver;
    const Runtime *runtime = &process->runtime;
    Text text = {0};
    if (driver->level || driver->version[0])
        driver_describe(api, driver, &text);
    if (api == API_CUDA && runtime->level) {
        text_separate(&text, "; ");
        text_add(&text, "runtime %d.%d%s", LEVEL_PARTS(runtime->level),
                 runtime->version[0] ? "" : " or later");
    }
    if (text.length)
        finding_clue_about(finding, api == API_HIP ? "runtime" : "driver", driver->version,
                           text.data);
    text_free(&text);
}

void clue_code(Finding *finding, const char *path, const Code *code)
{
    Text text = {0};
    text_add(&text, "%s: ", *path ? path : "an image made at run time");
    code_describe(code, &text);
    finding_clue_about(finding, "code", path_name(path), text_string(&text));
    text_free(&text);
}

void clue_failure(Finding *finding, const char *label, const Failure *failure)
{
    Text text = {0};
    text_add(&text, "%s failed with ", failure->call.name);
    error_describe(failure->call.api, failure->result, &text);
    if (failure->times > 1)
        text_add(&text, " (%u times)", failure->times);
    finding_clue_about(finding, label, "", text_string(&text));
    text_free(&text);
    clue_backtrace(finding, failure->leave);
}

void fix_driver(Text *fix, int level, const Gpu *gpu)
{
    SmTarget sm;
    const SmArchitecture *architecture =
        gpu && sm_parse(gpu->target, &sm) ? sm_architecture(sm.number) : NULL;
    const int last = architecture ? architecture->last_branch : 0;
    const int needed = cuda_branch_for_level(level);
    if (last && (!needed || needed > last)) {
        text_add(fix,
                 "no driver for this GPU is new enough (%d is its last), so use a build made with "
                 "an older CUDA",
                 last);
        return;
    }
    text_add(fix, "install ");
    cuda_describe_driver(level, fix);
    text_add(fix, " or newer");
    if (last)
        text_add(fix, " (%d is the last for this GPU)", last);
}

void about_backend(Finding *finding, const Process *process, const char *path, const Gpu *gpu)
{
    string_replace(&finding->backend, path);
    free(finding->backend_gpu);
    finding->backend_gpu = gpu ? gpu_identity(process, gpu) : NULL;
}

bool is_explained(const Inquiry *inquiry)
{
    EACH (finding, inquiry->findings->items, inquiry->findings->count)
        if (finding->severity == SEVERITY_ERROR && finding->cause != inquiry->cause)
            return true;
    return false;
}

void fix_with_mask(Finding *finding, const Process *process, const GpuRecord *record)
{
    const Stack *stack = &process->stacks[record->gpu.api];
    if (record->action != ACTION_NONE && !stack->applied && stack->assignments.length)
        text_add(&finding->fix, "; to go on without this GPU, set %s", stack->assignments.data);
}
