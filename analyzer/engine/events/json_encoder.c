#include "analyzer/engine/events/json_encoder.h"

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

Encoder json_encoder(Nest *nest)
{
    return (Encoder){put_open, put_close, put_string, put_number, put_truth, nest};
}

json_t *event_to_json(const Event *event)
{
    Nest nest = {0};
    Encoder encoder = json_encoder(&nest);
    encode_event(&encoder, event);
    return nest.open[0];
}
