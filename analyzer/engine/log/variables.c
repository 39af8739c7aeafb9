#include "analyzer/engine/log/variables.h"

#include "analyzer/engine/events/limit.h"
#include "core/programs/profile.h"

#include <stdlib.h>

enum { VARIABLE_MAX = 1024 };

/* Reads the value at `*at`, and moves past it. Quotes beyond the log's own are part of the value,
 * as systemd and cmd.exe leave them. */
static char *read_value(const Line *line, size_t *at, size_t own_quotes)
{
    static Regex quoted = {.source = "\\G([\"']*+)([^ \"'`\\]\\\\;)]*+)"};
    Captures parts = {.end = *at};
    if (!line_next(line, &quoted, &parts))
        return string_new("%s", "");
    *at = parts.end;
    const Group value = parts.groups[2];
    const char *quote = value.length && parts.groups[1].length > own_quotes ? "\"" : "";
    return string_new("%s%.*s%s", quote, (int)value.length, value.start, quote);
}

void log_variables(Log *log, const Line *line, Pairs *variables)
{
    static Regex assignment = {.source = "(?-i)([CHRN][A-Z_0-9]{7,46}+)([=:])"};
    const bool in_message = line_has(line, "check with ");
    for (Captures one = {0}; line_next(line, &assignment, &one);) {
        char name[48];
        GROUP_COPY(name, one.groups[1]);
        if (!variable_is_gpu_setting(name))
            continue;
        const bool assigns = *one.groups[2].start == '=';
        char *value = read_value(line, &one.end, assigns && !in_message);
        const bool is_set =
            *value ? !strpbrk(value, "$<") : assigns && !string_starts(name, "HSA_");
        if (is_set && has_room(&log->limit, variables->count, VARIABLE_MAX, "variables"))
            pairs_set(variables, name, value);
        free(value);
    }
}
