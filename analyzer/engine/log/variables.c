#include "analyzer/engine/log/variables.h"

#include "core/settings.h"

#include <stdlib.h>

enum { VARIABLE_MAX = 1024 };
enum { NAME = 1, SEPARATOR, QUOTES, VALUE };

/* Quotes beyond the log's own are part of the value, as systemd and cmd.exe leave them. */
static char *value_of(const Captures *captures, size_t own_quotes)
{
    const Group value = captures->groups[VALUE];
    const char *quote = value.length && captures->groups[QUOTES].length > own_quotes ? "\"" : "";
    return string_new("%s%.*s%s", quote, (int)value.length, value.start, quote);
}

void log_variables(Log *log, const Line *line, json_t *variables)
{
    static Regex assignment = {
        .source =
            "(?-i)([CHRN][A-Z_0-9]{7,46}+)([=:])(?=([\"']{0,8}+)([^ \"'`\\]\\\\;)]{0,8192}+))"};
    const bool in_message = line_has(line, "check with ");
    for (Captures one = {0}; line_next(line, &assignment, &one);) {
        char name[48];
        GROUP_COPY(name, one.groups[NAME]);
        if (!variable_is_gpu_setting(name))
            continue;
        const bool assigns = *one.groups[SEPARATOR].start == '=';
        char *value = value_of(&one, assigns && !in_message);
        const bool is_set =
            *value ? !strpbrk(value, "$<") : assigns && !string_starts(name, "HSA_");
        if (is_set && json_object_size(variables) == VARIABLE_MAX)
            log_reach_limit(log, VARIABLE_MAX, "variables");
        else if (is_set)
            json_object_set_new(variables, name, json_text(value));
        free(value);
    }
}
