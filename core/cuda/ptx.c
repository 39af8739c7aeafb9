#include "core/cuda/formats.h"
#include "core/cuda/tables.h"

#include <stdlib.h>
#include <string.h>

/* Room for a licence text ahead of the first directive. */
enum { HEAD_MAX = 32768 };

static const char *skip_blank(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (string_starts(at, "//")) {
            at += strcspn(at, "\n");
        } else if (string_starts(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : "";
        } else {
            return at;
        }
    }
}

/* The operand of the directive that comes next, or NULL when another does. */
static const char *operand(const char *at, const char *directive)
{
    at = skip_blank(at);
    return string_starts(at, directive) ? skip_blank(at + strlen(directive)) : NULL;
}

static bool parse_head(const char *head, const Source *source, Code *code)
{
    const char *version = operand(string_past_mark(head), ".version");
    if (!version || !level_parse(version))
        return false;
    const char *target = operand(version + strspn(version, "0123456789."), ".target");
    char word[TARGET_MAX] = "";
    if (target)
        string_copy(word, smaller(sizeof word, strcspn(target, " \t\r\n,/") + 1), target);
    SmTarget sm;
    if (!sm_parse(word, &sm)) {
        code_damaged(code, source->base + (uint64_t)(version - head),
                     "PTX without a valid .target");
        return true;
    }
    Image image = {.kind = KIND_PTX, .version = level_parse(version)};
    sm_format(sm, image.target);
    code_add_image(code, API_CUDA, source, image, false);
    return true;
}

bool ptx_scan(const Source *source, Code *code)
{
    char *head = malloc(HEAD_MAX + 1);
    if (!head)
        return false;
    head[source_read_some(source, 0, head, HEAD_MAX)] = '\0';
    const bool is_ptx = parse_head(head, source, code);
    free(head);
    return is_ptx;
}
