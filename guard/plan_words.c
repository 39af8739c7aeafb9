/* The one line that tells the user about a GPU that is hidden, or should be. */
#include "guard/plan.h"

static void add_aftermath(Text *line, const Plan *plan, size_t at)
{
    if (plan->redirected[at]) {
        text_add(line, "; in its place is the GPU that ollama listed (");
        gpu_describe(&plan->substitutes[at], line);
        text_add(line, ")");
    } else if (at < plan->order.count) {
        text_add(line, "; ");
        gpu_title(plan_gpu_at(plan, at), line);
        text_add(line, " is now GPU %zu", at);
    } else if (!plan->order.count) {
        text_add(line, "; no GPU is left");
    }
}

static void add_advice(Text *line, const Plan *plan, size_t at)
{
    text_add(line, "; it stays visible because %s", action_clause(plan->rulings[at].action));
    EACH (assignment, plan->assignments, plan->applies ? 0 : PLAN_ASSIGN_COUNT)
        if (assignment->length) {
            text_add(line, "; to hide it, set ");
            text_add_shell_word(line, assignment->data);
        }
}

bool plan_describe(const Plan *plan, size_t at, Text *line)
{
    const Gpu *gpu = &plan->listing.machine.gpus[at];
    const Ruling *ruling = &plan->rulings[at];
    const bool hidden = ruling->action == ACTION_HIDE || plan->redirected[at];
    const char *library = ruling->library ? ruling->library->path : "rocBLAS";
    const char *outlook =
        ruling->answer.kind == ANSWER_REFUSED ? " will not work" : " will probably not work";
    if (!hidden && !ruling_rejects(ruling))
        return false;
    text_add(line, "%s", hidden ? "hid " : "");
    gpu_title(gpu, line);
    text_add(line, "%s: %s %s", hidden ? "" : outlook, path_name(library),
             reason_clause(ruling->judgement.reason));
    (hidden ? add_aftermath : add_advice)(line, plan, at);
    return true;
}
