#include "analyzer/engine/events/known.h"

#include "analyzer/engine/causes/cause.h"
#include "core/api.h"

ApiId api_of_call(const char *name)
{
    static const struct {
        const char *prefix;
        ApiId api;
    } families[] = {
        {"cu", API_CUDA}, {"nv", API_CUDA}, {"hip", API_HIP}, {"hsa_", API_HIP}, {"roc", API_HIP}};
    EACH (family, families, COUNT(families))
        if (string_starts(name, family->prefix))
            return family->api;
    return API_COUNT;
}

static bool require(bool known, const char *kind, const char *name, char **foreign)
{
    if (!known && !*foreign)
        *foreign = string_new("the %s \"%s\"", kind, name);
    return known;
}

static bool has_known_vendor(const json_t *object, char **foreign)
{
    const char *vendor = field_string(object, "vendor");
    return require(api_by_key(vendor) != API_COUNT, "vendor", vendor, foreign);
}

static bool has_known_subject(const json_t *event, Subject subject, char **foreign)
{
    if ((subject == SUBJECT_VENDOR || json_object_get(event, "vendor")) &&
        !has_known_vendor(event, foreign))
        return false;
    if (subject == SUBJECT_CALL) {
        const char *call = field_string(event, "call");
        return require(api_of_call(call) != API_COUNT, "call", call, foreign);
    }
    if (subject == SUBJECT_CAUSE) {
        const char *cause = field_string(event, "cause");
        return require(cause_find(cause) != CAUSE_COUNT, "finding", cause, foreign);
    }
    return true;
}

json_t *known_part(const json_t *event, Subject subject, char **foreign)
{
    if (!has_known_subject(event, subject, foreign))
        return NULL;
    const json_t *sets = json_object_get(event, "sets");
    bool all_known = true;
    size_t i = 0;
    json_t *set = NULL;
    json_array_foreach (sets, i, set)
        all_known &= has_known_vendor(set, foreign);
    if (all_known)
        return json_incref((json_t *)event);

    json_t *part = must(json_copy((json_t *)event));
    json_t *kept = must(json_array());
    json_array_foreach (sets, i, set)
        if (has_known_vendor(set, foreign))
            json_array_append(kept, set);
    json_object_set_new(part, "sets", kept);
    return part;
}
