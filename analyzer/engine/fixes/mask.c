#include "analyzer/engine/fixes/fixes.h"

void fix_with_mask(Text *fix, const Process *process, const GpuRecord *record)
{
    const Stack *stack = &process->stacks[record->gpu.api];
    if (record->action != ACTION_NONE && !stack->applied && stack->assignments.length)
        text_add(fix, "; to go on without this GPU, set %s", stack->assignments.data);
}
