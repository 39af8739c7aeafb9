#include "core/api.h"

const Api *api_of(ApiId id)
{
    static const Api *const apis[API_COUNT] = {
#define X(name, folder) &folder##_api,
        APIS(X)
#undef X
    };
    return apis[id];
}

ApiId api_by_key(const char *key)
{
    ApiId id = 0;
    while (id < API_COUNT && !string_equal(api_of(id)->key, key))
        id++;
    return id;
}

const ApiCall *api_call(const char *name)
{
    for (ApiId id = 0; id < API_COUNT; id++)
        EACH (call, api_of(id)->calls, api_of(id)->call_count)
            for (size_t i = 0; name[i] == call->name[i]; i++)
                if (!name[i])
                    return call;
    return NULL;
}

bool api_has_variable(const Api *api, const char *assignment)
{
    char name[64];
    string_copy(name, smaller(sizeof name, strcspn(assignment, "=") + 1), assignment);
    if (strchr(name, '#'))
        return false;
    char *last = strrchr(name, '_');
    const char *number = last ? last + 1 : "";
    if (last && string_number(&number) >= 0 && !*number)
        string_copy(last + 1, sizeof "#", "#");
    return words_have(api->variables, name, strlen(name));
}

/* Wheels rename what they bundle: libcublas-0a1b2c3d.so.12, once for each time it was repaired. */
static size_t length_without_hashes(const char *name, size_t length)
{
    enum { HASH_DIGITS_MIN = 6 };
    for (const char *dash = NULL; (dash = memrchr(name, '-', length));) {
        const size_t digits = length - (size_t)(dash + 1 - name);
        if (digits < HASH_DIGITS_MIN || strspn(dash + 1, "0123456789abcdef") != digits)
            break;
        length -= digits + 1;
    }
    return length;
}

bool library_is_among(const char *libraries, const char *name)
{
    return string_starts(name, "lib") &&
           words_have(libraries, name, length_without_hashes(name, strcspn(name, ".")));
}

bool library_is_vendors(const char *name)
{
    for (ApiId id = 0; id < API_COUNT; id++)
        if (library_is_among(api_of(id)->libraries, name))
            return true;
    return false;
}
