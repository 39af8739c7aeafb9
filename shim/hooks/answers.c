#include "shim/hooks/answers.h"

#include "shim/host/imports.h"

#include <stdlib.h>
#include <unistd.h>

static struct {
    char *assignment; /* the driver may keep pointing into it */
    _Atomic pid_t given_in;
    _Atomic bool asked;
} answers[API_COUNT];

static char *answer(const char *name)
{
    const size_t length = strlen(name);
    EACH (one, answers, API_COUNT)
        if (one->given_in && string_starts(one->assignment, name) &&
            one->assignment[length] == '=' && one->given_in == getpid()) {
            one->asked = true;
            return one->assignment + length + 1;
        }
    /* The shim is off in a setuid process, so secure_getenv is the same. */
    return getenv(name);
}

typedef struct {
    const char *libraries;
    uintptr_t function;
    bool redirected;
} Preparation;

static bool redirect(void *context, const Module *module, Generation generation)
{
    (void)generation;
    Preparation *preparation = context;
    if (module_holds(module, preparation->function) ||
        library_is_among(preparation->libraries, path_name(module->name))) {
        preparation->redirected |= import_redirect(module, "getenv", answer);
        preparation->redirected |= import_redirect(module, "secure_getenv", answer);
    }
    return false;
}

bool answers_prepare(ApiId api, const void *function)
{
    Preparation preparation = {api_of(api)->runtime_libraries, (uintptr_t)function, false};
    modules_walk(redirect, &preparation);
    return preparation.redirected;
}

void answers_begin(ApiId api, const char *assignment)
{
    char *copy = string_equal(answers[api].assignment, assignment) ? NULL : strdup(assignment);
    if (copy)
        answers[api].assignment = copy;
    answers[api].asked = false;
    if (string_equal(answers[api].assignment, assignment))
        answers[api].given_in = getpid();
}

bool answers_end(ApiId api)
{
    answers[api].given_in = 0;
    return answers[api].asked;
}
