/* The one line that tells the user about a GPU that is hidden, or should be. */
#include "guard/plan.h"
#include "guard/process.h"

#include <stdlib.h>

/* Whether a backend other than `library` lies in this folder, or up to `depth` below it. */
static bool holds_other_backend(const char *folder, int depth, const char *library)
{
    Folder list;
    bool found = false;
    folder_list(folder, &list);
    for (size_t i = 0; !found && i < list.count; i++) {
        Text path = {0};
        text_add(&path, "%s/%s", folder, list.entries[i]->d_name);
        if (profile_has_backend(list.entries[i]->d_name)) {
            char *real = realpath(text_string(&path), NULL);
            found = real && !string_equal(real, library);
            free(real);
        } else if (depth) {
            found = holds_other_backend(text_string(&path), depth - 1, library);
        }
        text_free(&path);
    }
    folder_free(&list);
    return found;
}

/* A server keeps each backend in a folder of its own, and tries them all. */
static bool has_other_backend(const Program *program, ApiId api)
{
    ProcessId parent;
    const bool served = process_parent_is_server(&parent);
    bool found = false;
    EACH (library, program->libraries, program->count) {
        const char *name = path_name(library->path);
        if (found || !profile_has_backend(name) || !code_containers(&library->code, api))
            continue;
        Text folder = {0};
        text_add(&folder, "%.*s%s", (int)(name - library->path), library->path,
                 served ? ".." : ".");
        found = holds_other_backend(text_string(&folder), served, library->path);
        text_free(&folder);
    }
    return found;
}

static void add_aftermath(Text *line, const Plan *plan, const Program *program, size_t at)
{
    const Choice *choice = &plan->choice;
    if (plan->rulings[at].need == NEED_FAILED)
        text_put(line, ", and this command has failed on it before");
    if (choice->redirected[at]) {
        text_put(line, "; in its place is the GPU that the server listed (");
        gpu_describe(&choice->substitutes[at], line);
        text_put(line, ")");
    } else if (at < choice->order.count) {
        text_put(line, "; ");
        gpu_title(choice_gpu_at(choice, at), line);
        text_add(line, " is now GPU %zu", at);
    } else if (!choice->order.count) {
        text_put(line, has_other_backend(program, plan->api)
                           ? "; another of the program's backends may still use it"
                           : "; no GPU is left");
    }
}

static void add_advice(Text *line, const Plan *plan, size_t at, const char *path)
{
    const Action action = plan->rulings[at].action;
    const char *lead = "; to hide it, set ";
    text_add(line, "; it stays visible because %s", action_clause(action));
    EACH (assignment, plan->choice.assignments, ASSIGN_COUNT)
        if (assignment->length && !plan->choice.applies) {
            text_put(line, lead);
            text_add_shell_word(line, assignment->data);
            lead = " or ";
        }
    if (action == ACTION_KEEP_UNNEEDED && !strchr(path, ':')) {
        text_add(line, "%sGPUGUARD_CODE=", lead);
        text_add_shell_word(line, path);
    }
}

bool plan_describe(const Plan *plan, const Program *program, size_t at, Text *line)
{
    const Ruling *ruling = &plan->rulings[at];
    const bool hidden = ruling->action == ACTION_HIDE || plan->choice.redirected[at];
    if (!hidden && !ruling_rejects(ruling))
        return false;
    const Library *library = ruling->library;
    const char *outlook =
        ruling->answer.kind == ANSWER_REFUSED ? " will not work" : " will probably not work";
    text_put(line, hidden ? "hid " : "");
    gpu_title(&plan->listing.machine.gpus[at], line);
    text_add(line, "%s: %s %s", hidden ? "" : outlook,
             library ? path_name(library->path) : api_of(plan->api)->kernel_library_name,
             reason_clause(ruling->judgement.reason));
    if (hidden)
        add_aftermath(line, plan, program, at);
    else
        add_advice(line, plan, at,
                   library ? library->path : text_string(&program->kernels.library));
    return true;
}
