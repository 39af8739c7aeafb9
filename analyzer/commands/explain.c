#include "analyzer/base/message.h"
#include "analyzer/commands/commands.h"
#include "analyzer/engine/findings/errors.h"
#include "core/errors.h"

#include <string.h>

enum { WIDTH = 80 };

static void print_wrapped(const char *lead, const char *text)
{
    size_t column = (size_t)printf("%s", lead);
    for (bool first = true; *text; first = false) {
        const size_t length = strcspn(text, " ");
        const bool breaks = !first && column + 1 + length > WIDTH;
        printf("%s%.*s", breaks ? "\n" : first ? "" : " ", (int)length, text);
        column = (breaks ? 0 : column + !first) + length;
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

static void explain_cause(const Cause *cause)
{
    printf("%s (%s)\n", cause->id, severity_names[cause->severity]);
    print_wrapped("Meaning: ", cause->summary);
    putchar('\n');
    print_wrapped("", cause->explanation);
    putchar('\n');
    print_wrapped("Fix: ", cause->fix);
}

static bool explain_error(const char *word)
{
    const char *end = word;
    const int number = string_number(&end);
    bool known = false;
    for (ApiId api = 0; api < API_COUNT; api++)
        EACH (error, api_of(api)->errors, api_of(api)->error_count) {
            if (number >= 0 && !*end
                    ? error->number != number
                    : strcasecmp(word, error->name) != 0 &&
                          (!error->driver_name[0] || strcasecmp(word, error->driver_name) != 0))
                continue;
            printf("%s%s error %d: %s%s%s\n  \"%s\"\n", known ? "\n" : "", api_of(api)->name,
                   error->number, error->name, error->driver_name[0] ? ", " : "",
                   error->driver_name, error->message);
            const Suspects suspects =
                error_suspects(&(Incident){&(Process){0}, error->api, error->number, PHASE_TEXT});
            EACH (id, suspects.causes, suspects.count)
                printf("  see %s: %s\n", causes[*id]->id, causes[*id]->summary);
            if (suspects.claim.command)
                printf("  to settle it: %s\n", suspects.claim.command);
            if (!suspects.count)
                puts("  By itself it names no start-up problem. To find one: gpuguard run -- "
                     "COMMAND");
            known = true;
        }
    return known;
}

static int explain(const Arguments *arguments)
{
    if (!arguments->operands.count || arguments->format != &format_text) {
        arguments->format->causes(stdout);
        return STATUS_OK;
    }
    Status status = STATUS_OK;
    EACH (word, arguments->operands.items, arguments->operands.count) {
        const CauseId cause = cause_find(*word);
        if (word != arguments->operands.items)
            putchar('\n');
        if (cause != CAUSE_COUNT)
            explain_cause(causes[cause]);
        else if (!explain_error(*word))
            status = complain("\"%s\" is no finding, and no CUDA or HIP error that gpuguard knows; "
                              "\"gpuguard explain\" lists the findings",
                              *word);
    }
    return (int)status;
}

static bool has_format(const Format *format)
{
    return format->causes != NULL;
}

const Command command_explain = {
    .name = "explain",
    .run = explain,
    .has_format = has_format,
    .usage = "[ID|CODE...]",
    .summary = "say what a finding or a CUDA or HIP error means",
    .details =
        "Says what a finding means, or a CUDA or HIP error given by number or name. With no\n"
        "operand, lists the findings; as Markdown, describes them all.",
    .examples = "  gpuguard explain no-code-for-gpu\n"
                "  gpuguard explain 803\n"
                "  gpuguard explain cudaErrorInsufficientDriver\n",
};
