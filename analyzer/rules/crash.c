/* Findings about a process that died or stopped, and about one that went on without a GPU. */
#include "analyzer/rules/rules.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_SHOWN = 12 };

void clue_backtrace(Finding *finding, const json_t *event)
{
    size_t i = 0;
    json_t *frame = NULL;
    json_array_foreach (json_object_get(event, "frames"), i, frame) {
        char position[16];
        const char *function = field_string(frame, "function");
        char *text =
            string_new("#%zu %s%s%s+0x%llx%s%s", i, function, *function ? " in " : "",
                       path_name(field_string(frame, "module")),
                       (unsigned long long)field_number(frame, "offset"),
                       *field_string(frame, "source") ? " at " : "", field_string(frame, "source"));
        STRING_FORMAT(position, "%zu", i);
        if (i < FRAMES_SHOWN)
            finding_clue_about(finding, "stack", position, text);
        free(text);
    }
}

static void report_signal(const Inquiry *inquiry)
{
    const json_t *crash = inquiry->process->crash;
    const char *call = field_string(crash, "call");
    const char *module =
        path_name(field_string(json_array_get(json_object_get(crash, "frames"), 0), "module"));
    const int signal = field_int(crash, "signal");
    char *key = string_new("%d|%s|%s", signal, call, module);
    Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, key);
    free(key);
    finding_clue(finding, "signal", "%s (%d) in %s", strsignal(signal), signal,
                 *call ? call : module);
    clue_backtrace(finding, crash);
    /* A program that aborts over an error which is explained above has no second problem. */
    if (signal == SIGABRT && is_explained(inquiry))
        finding->severity = SEVERITY_INFO;
}

void rule_crash(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (process->crash && field_number(process->crash, "signal") != SIGILL)
        report_signal(inquiry);
    /* A trace that is cut short has lost the ends of its calls. */
    EACH (call, process->open_calls,
          process->crash || process->unreadable_count || process->capped ? 0
                                                                         : process->open_count) {
        Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, call->name);
        const GpuRecord *record = process_gpu(process, call->api, call->gpu);
        if (!finding->summary.length)
            text_add(&finding->summary, "a call into the GPU driver did not return");
        if (record)
            clue_gpu(finding, process, record);
        clue_driver(finding, process, call->api);
        finding_clue(
            finding, "call",
            "%s was entered and never left: it hangs, is still running, or the process was killed",
            call->name);
        if (call->has_code)
            clue_code(finding, call->origin, &call->code);
    }
}

void rule_illegal_instruction(const Inquiry *inquiry)
{
    if (field_number(inquiry->process->crash, "signal") == SIGILL)
        report_signal(inquiry);
}

void rule_cpu_fallback(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (!process->pid || process->crash || process->open_count)
        return;
    bool wanted = process_runtime_too_new(process);
    for (ApiId api = 0; api < API_COUNT; api++)
        wanted |= process_start_error(process, api) || process_hid_all(process, api);
    if (!wanted)
        return;
    Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
    finding->unless_gpu_used = true;
    finding_clue(finding, "program", "%s was left with no GPU", process->exe ? process->exe : "");
    text_add(&finding->fix, "see the cause above");
}
