#include "analyzer/engine/events/code_json.h"

#include "guard/record.h"

ApiId api_from_json(const json_t *object)
{
    return (ApiId)string_index(field_string(object, "vendor"), api_keys, API_COUNT, API_CUDA);
}

static Image image_from_json(const json_t *object)
{
    Image image = {
        .kind = (CodeKind)string_index(field_string(object, "kind"), kind_names, KIND_COUNT,
                                       KIND_UNKNOWN),
        .compression =
            (Compression)string_index(field_string(object, "compression"), compression_names,
                                      COMPRESSION_COUNT, COMPRESSION_UNKNOWN),
        .version = field_int(object, "version"),
        .bundle_version = field_int(object, "bundle_version"),
        .count = (uint32_t)field_int(object, "count"),
    };
    STRING_SET(image.target, field_string(object, "target"));
    return image;
}

void code_from_json(const json_t *event, Code *code)
{
    size_t i = 0;
    const json_t *set = NULL;
    json_array_foreach (json_object_get(event, "sets"), i, set) {
        Container container;
        container.api = api_from_json(set);
        container.offset = container.size = container.count = 0;
        container.empty = field_flag(set, "empty");
        size_t j = 0;
        const json_t *object = NULL;
        json_array_foreach (json_object_get(set, "images"), j, object) {
            const Image image = image_from_json(object);
            if (!container_add(&container, &image))
                code_damaged(code, 0, "a container has more than 96 targets");
        }
        code_add(code, &container, (uint32_t)field_int(set, "containers"));
    }
    if (*field_string(event, "damage"))
        code_damaged(code, (uint64_t)field_number(event, "damage_offset"),
                     field_string(event, "damage"));
}

void gpu_from_json(const json_t *event, Gpu *gpu)
{
    *gpu = (Gpu){.api = api_from_json(event),
                 .index = field_int(event, "index"),
                 .memory_total = (uint64_t)field_number(event, "memory_total"),
                 .memory_free = (uint64_t)field_number(event, "memory_free"),
                 .node = field_int(event, "node"),
                 .integrated = field_flag(event, "integrated"),
                 .shared = field_flag(event, "shared")};
    STRING_SET(gpu->uuid, field_string(event, "uuid"));
    STRING_SET(gpu->name, field_string(event, "name"));
    STRING_SET(gpu->target, field_string(event, "target"));
    STRING_SET(gpu->real_target, field_string(event, "real_target"));
    STRING_SET(gpu->pci, field_string(event, "pci"));
}

json_t *code_to_json(const Code *code)
{
    Text fields = {0};
    event_code(&fields, code);
    text_add(&fields, "}");
    *(char *)must(fields.data) = '{';
    json_t *object = must(json_loads(fields.data, 0, NULL));
    text_free(&fields);
    return object;
}
