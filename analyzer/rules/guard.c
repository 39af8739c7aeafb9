/* Findings about gpuguard's own doing. */
#include "analyzer/rules/rules.h"

#include <stdlib.h>

void rule_gpu_hidden(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    EACH (record, process->gpus, process->gpu_count) {
        if (record->action != ACTION_HIDE)
            continue;
        const Library *blamed = NULL;
        process_judge(process, record, &blamed);
        char *key = string_new("%s|%s", record->gpu.target, blamed ? path_name(blamed->path) : "");
        Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, key);
        free(key);
        if (blamed)
            about_backend(finding, process, blamed->path, &record->gpu);
        clue_gpu(finding, process, record);
        finding_clue(finding, "program", "%s", process->exe ? process->exe : "");
        const Stack *stack = &process->stacks[record->gpu.api];
        finding_clue(finding, "mask", "%s%s", text_string(&stack->assignments),
                     process->pid ? ", for that process's initialisation only" : "");
    }
}

void rule_trace_damaged(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (!process->unreadable_count)
        return;
    Text text = {0};
    text_add(&text, "%s", text_string(&process->unreadable));
    if (process->unreadable_count > 1)
        text_add(&text, " (and %u more lines)", process->unreadable_count - 1);
    finding_clue_about(finding_open(inquiry, CONFIDENCE_CONFIRMED, ""), "unread",
                       text_string(&text), text_string(&text));
    text_free(&text);
}
