#include "analyzer/engine/events/code_json.h"

#include "analyzer/engine/events/json_encoder.h"
#include "core/api.h"

static Image image_from_json(const json_t *object)
{
    Image image = {
        .kind = (CodeKind)string_index(field_string(object, KEY_IMAGE_KIND), kind_names, KIND_COUNT,
                                       KIND_UNKNOWN),
        .compression =
            (Compression)string_index(field_string(object, KEY_IMAGE_COMPRESSION),
                                      compression_names, COMPRESSION_COUNT, COMPRESSION_UNKNOWN),
        .version = field_int(object, KEY_IMAGE_VERSION),
        .bundle_version = field_int(object, KEY_IMAGE_BUNDLE_VERSION),
        .count = (uint32_t)field_int(object, KEY_IMAGE_COUNT),
    };
    STRING_SET(image.target, field_string(object, KEY_IMAGE_TARGET));
    return image;
}

static void add_set(const json_t *set, ApiId api, Code *code)
{
    Container container;
    container.api = api;
    container.offset = container.size = container.count = 0;
    container.empty = field_flag(set, KEY_SET_EMPTY);
    size_t i = 0;
    const json_t *object = NULL;
    json_array_foreach (json_object_get(set, KEY_SET_IMAGES), i, object) {
        const Image image = image_from_json(object);
        if (!container_add(&container, &image))
            code_damaged(code, 0, "a container has more than 96 targets");
    }
    code_add(code, &container, (uint32_t)field_int(set, KEY_SET_CONTAINERS));
}

const char *code_from_json(const json_t *object, Code *code)
{
    const char *unknown = NULL;
    size_t i = 0;
    const json_t *set = NULL;
    json_array_foreach (json_object_get(object, KEY_SETS), i, set) {
        const ApiId api = api_by_key(field_string(set, KEY_API));
        if (api != API_COUNT)
            add_set(set, api, code);
        else if (!unknown)
            unknown = field_string(set, KEY_API);
    }
    if (*field_string(object, KEY_DAMAGE))
        code_damaged(code, (uint64_t)field_number(object, KEY_DAMAGE_OFFSET),
                     field_string(object, KEY_DAMAGE));
    return unknown;
}

json_t *code_to_json(const Code *code)
{
    Nest nest = {{must(json_object())}, 1};
    Encoder encoder = json_encoder(&nest);
    encode_code(&encoder, code);
    return nest.open[0];
}
