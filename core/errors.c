#include "core/errors.h"

const GpuError *error_find(ApiId api, int number)
{
    EACH (error, api_of(api)->errors, api_of(api)->error_count)
        if (error->number == number)
            return error;
    return NULL;
}

void error_describe(ApiId api, int number, Text *into)
{
    const GpuError *error = error_find(api, number);
    text_add(into, "error %d", number);
    if (error)
        text_add(into, ", \"%s\"", error->message);
}

bool error_refuses_code(ApiId api, int number)
{
    const GpuError *error = error_find(api, number);
    return error && error->refuses_code;
}
