#include "analyzer/base/message.h"
#include "analyzer/commands/commands.h"
#include "analyzer/rules/rules.h"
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

static void print_manual(void)
{
    puts("# Findings\n\n"
         "<!-- Made from analyzer/rules/causes.c by: gpuguard explain --format markdown -->\n\n"
         "The ids are public and stable. A finding is `confirmed` when a driver, the host or a "
         "message says so\n"
         "outright, `likely` when gpuguard's tables or one plain sign point to it, and `possible` "
         "when it is one\n"
         "of several candidates. The severity below is the usual one: it drops to `info` when "
         "another backend\n"
         "of the program serves the GPU, or when the program recovered.");
    EACH (cause, causes, cause_count)
        printf("\n## %s\n\n**%s:** %s.\n\n%s\n\nFix: %s.\n", cause->id,
               severity_names[cause->severity], cause->summary, cause->explanation, cause->fix);
}

static bool explain_error(const char *word)
{
    const char *end = word;
    const int number = string_number(&end);
    bool known = false;
    EACH (error, gpu_errors, gpu_error_count) {
        if (number >= 0 && !*end
                ? error->number != number
                : strcasecmp(word, error->name) != 0 &&
                      (!error->driver_name[0] || strcasecmp(word, error->driver_name) != 0))
            continue;
        printf("%s%s error %d: %s%s%s\n  \"%s\"\n", known ? "\n" : "",
               error->api == API_HIP ? "HIP" : "CUDA", error->number, error->name,
               error->driver_name[0] ? ", " : "", error->driver_name, error->message);
        const Suspects suspects = error_suspects(&(Process){0}, error->api, error->number);
        EACH (id, suspects.causes, COUNT(suspects.causes))
            if (*id)
                printf("  see %s: %s\n", *id, cause_find(*id)->summary);
        if (suspects.command)
            printf("  to settle it: %s\n", suspects.command);
        if (!suspects.causes[0])
            puts("  By itself it names no start-up problem. To find one: gpuguard run -- COMMAND");
        known = true;
    }
    return known;
}

static int explain(const Arguments *arguments)
{
    Status status = STATUS_OK;
    if (arguments->format == FORMAT_MARKDOWN)
        print_manual();
    EACH (cause, causes,
          arguments->format == FORMAT_TEXT && !arguments->operands.count ? cause_count : 0)
        printf("%-35s %s\n", cause->id, cause->summary);
    EACH (word, arguments->operands.items,
          arguments->format == FORMAT_TEXT ? arguments->operands.count : 0) {
        const Cause *cause = cause_find(*word);
        if (word != arguments->operands.items)
            putchar('\n');
        if (cause)
            explain_cause(cause);
        else if (!explain_error(*word))
            status = complain("\"%s\" is no finding, and no CUDA or HIP error that gpuguard knows; "
                              "\"gpuguard explain\" lists the findings",
                              *word);
    }
    return (int)status;
}

const Command command_explain = {
    .name = "explain",
    .run = explain,
    .formats = BIT(FORMAT_TEXT) | BIT(FORMAT_MARKDOWN),
    .usage = "[ID|CODE...]",
    .summary = "say what a finding or a CUDA or HIP error means",
    .details =
        "Says what a finding means, or a CUDA or HIP error given by number or name. With no\n"
        "operand, lists the findings; as Markdown, describes them all.",
    .examples = "  gpuguard explain no-code-for-gpu\n"
                "  gpuguard explain 803\n"
                "  gpuguard explain cudaErrorInsufficientDriver\n",
};
