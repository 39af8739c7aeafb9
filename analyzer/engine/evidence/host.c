#include "analyzer/engine/evidence/host.h"

#include <errno.h>

bool host_has_hardware(const json_t *host, ApiId api)
{
    if (api == API_HIP)
        return field_number(host, "amd_cards") || field_flag(host, "amd_module");
    return field_number(host, "nvidia_cards") || *field_string(host, "nvidia_module") ||
           field_number(host, "jetson");
}

bool host_has_other_hardware(const json_t *host, ApiId api)
{
    for (ApiId other = 0; other < API_COUNT; other++)
        if (other != api && host_has_hardware(host, other))
            return true;
    return false;
}

bool host_has_usual_driver(const json_t *host)
{
    return host && !field_flag(host, "wsl") && !field_number(host, "jetson");
}

int host_node_error(const json_t *host, const char *stem)
{
    int error = 0;
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(host, "nodes"), path, value)
        if (string_starts(path, stem) && strchr("0123456789", path[strlen(stem)]) &&
            !(error = (int)json_integer_value(value)))
            return 0;
    return error;
}

bool host_render_node_refuses(const json_t *host)
{
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(host, "nodes"), path, value)
        if (string_starts(path, "/dev/dri/") && json_integer_value(value) == EACCES)
            return true;
    return false;
}
