#include "analyzer/engine/events/known.h"

#include "analyzer/engine/events/code_json.h"

json_t *known_part(const json_t *object, Subject subject, char **foreign)
{
    (void)subject;
    Code code = {0};
    const char *unknown = code_from_json(object, &code);
    if (unknown)
        *foreign = string_new("the vendor \"%s\"", unknown);
    code_free(&code);
    return json_incref((json_t *)object);
}
