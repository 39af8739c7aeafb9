#include "analyzer/engine/events/code_json.h"

#include "core/api.h"
#include "core/encode.h"

ApiId api_from_json(const json_t *object)
{
    return api_by_key(field_string(object, "vendor")) == API_HIP ? API_HIP : API_CUDA;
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

typedef struct {
    json_t *open[8];
    size_t depth;
} Nest;

static void put(const Encoder *encoder, const char *key, json_t *value)
{
    const Nest *nest = encoder->context;
    if (nest->depth && key)
        json_object_set_new(nest->open[nest->depth - 1], key, value);
    else if (nest->depth)
        json_array_append_new(nest->open[nest->depth - 1], value);
}

static void put_open(Encoder *encoder, const char *key, Shape shape)
{
    Nest *nest = encoder->context;
    json_t *value = must(shape == SHAPE_ARRAY ? json_array() : json_object());
    put(encoder, key, value);
    nest->open[nest->depth++] = value;
}

static void put_close(Encoder *encoder, Shape shape)
{
    (void)shape;
    ((Nest *)encoder->context)->depth--;
}

static void put_string(Encoder *encoder, const char *key, const char *value)
{
    put(encoder, key, json_text(value));
}

static void put_number(Encoder *encoder, const char *key, int64_t value)
{
    put(encoder, key, json_integer(value));
}

static void put_truth(Encoder *encoder, const char *key)
{
    put(encoder, key, json_true());
}

static Encoder encoder_into(Nest *nest)
{
    return (Encoder){put_open, put_close, put_string, put_number, put_truth, nest};
}

json_t *code_to_json(const Code *code)
{
    Nest nest = {{must(json_object())}, 1};
    Encoder encoder = encoder_into(&nest);
    encode_code(&encoder, code);
    return nest.open[0];
}

json_t *event_to_json(const Event *event)
{
    Nest nest = {0};
    Encoder encoder = encoder_into(&nest);
    encode_event(&encoder, event);
    return nest.open[0];
}
