#include "analyzer/engine/log/regex.h"

#include "analyzer/base/support.h"
#include "core/machine.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Each pattern has an example that the tests run, so only memory can be lacking. Where the JIT is
 * not to be had, the same code is interpreted. */
static pcre2_code *compile(const char *source)
{
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code = must(pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, PCRE2_CASELESS,
                                          &error, &offset, NULL));
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

bool regex_find(Regex *regex, const char *text, size_t length, size_t from, Captures *captures)
{
    static pcre2_match_data *data;
    if (!data)
        data = must(pcre2_match_data_create(GROUP_COUNT, NULL));
    if (!regex->code)
        regex->code = compile(regex->source);
    const int used = pcre2_match(regex->code, (PCRE2_SPTR)text, length, from, 0, data, NULL);
    if (used <= 0)
        return false;
    const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(data);
    for (size_t i = 0; i < GROUP_COUNT; i++)
        captures->groups[i] = i < (size_t)used && ends[2 * i] != PCRE2_UNSET
                                  ? (Group){text + ends[2 * i], ends[2 * i + 1] - ends[2 * i]}
                                  : (Group){"", 0};
    captures->end = ends[1];
    return true;
}

void regex_free(Regex *regex)
{
    pcre2_code_free(regex->code);
    regex->code = NULL;
}

void group_copy(char *to, size_t size, Group group)
{
    const size_t indent = smaller(strspn(group.start, " "), group.length);
    size_t length = smaller(group.length - indent, size - 1);
    while (length && group.start[indent + length - 1] == ' ')
        length--;
    string_copy(to, length + 1, group.start + indent);
}

int group_number(Group group)
{
    return group.length ? string_number(&group.start) : -1;
}

int group_level(Group group)
{
    return group.length ? level_parse(group.start) : 0;
}
