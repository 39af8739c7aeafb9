#include "core/encode.h"

#include "core/api.h"

static void add_string(Encoder *encoder, const char *key, const char *value)
{
    if (value && *value)
        encoder->string(encoder, key, value);
}

static void add_nonzero(Encoder *encoder, const char *key, int64_t value)
{
    if (value)
        encoder->number(encoder, key, value);
}

static void add_flag(Encoder *encoder, const char *key, bool value)
{
    if (value)
        encoder->truth(encoder, key);
}

static void add_api(Encoder *encoder, ApiId api)
{
    if (api < API_COUNT)
        encoder->string(encoder, KEY_API, api_of(api)->key);
}

static void add_image(Encoder *encoder, const Image *image)
{
    encoder->open(encoder, NULL, SHAPE_OBJECT);
    add_string(encoder, KEY_IMAGE_KIND, kind_names[image->kind]);
    add_string(encoder, KEY_IMAGE_TARGET, image->target);
    add_string(encoder, KEY_IMAGE_COMPRESSION, compression_names[image->compression]);
    add_nonzero(encoder, KEY_IMAGE_VERSION, image->version);
    add_nonzero(encoder, KEY_IMAGE_BUNDLE_VERSION, image->bundle_version);
    encoder->number(encoder, KEY_IMAGE_COUNT, image->count);
    encoder->close(encoder, SHAPE_OBJECT);
}

void encode_code(Encoder *encoder, const Code *code)
{
    encoder->open(encoder, KEY_SETS, SHAPE_ARRAY);
    EACH (set, code->sets, code->count) {
        encoder->open(encoder, NULL, SHAPE_OBJECT);
        add_api(encoder, set->api);
        encoder->number(encoder, KEY_SET_CONTAINERS, set->containers);
        add_flag(encoder, KEY_SET_EMPTY, set->empty);
        encoder->open(encoder, KEY_SET_IMAGES, SHAPE_ARRAY);
        EACH (image, set->images, set->count)
            add_image(encoder, image);
        encoder->close(encoder, SHAPE_ARRAY);
        encoder->close(encoder, SHAPE_OBJECT);
    }
    encoder->close(encoder, SHAPE_ARRAY);
    add_string(encoder, KEY_DAMAGE, code->damage);
    if (code->damage[0])
        encoder->number(encoder, KEY_DAMAGE_OFFSET, (int64_t)code->damage_offset);
}

static void add_pairs(Encoder *encoder, const Field *field, const Pairs *pairs)
{
    encoder->open(encoder, field->name, SHAPE_OBJECT);
    EACH (pair, pairs->items, pairs->count)
        if (field->type == FIELD_STRINGS_BY_NAME)
            encoder->string(encoder, pair->name, pair->string);
        else
            encoder->number(encoder, pair->name, pair->number);
    encoder->close(encoder, SHAPE_OBJECT);
}

static void add_numbers(Encoder *encoder, const char *key, const Numbers *numbers)
{
    if (!numbers->count)
        return;
    encoder->open(encoder, key, SHAPE_ARRAY);
    EACH (number, numbers->items, numbers->count)
        encoder->number(encoder, NULL, *number);
    encoder->close(encoder, SHAPE_ARRAY);
}

static void add_frames(Encoder *encoder, const char *key, const Frames *frames)
{
    if (!frames->count)
        return;
    encoder->open(encoder, key, SHAPE_ARRAY);
    EACH (frame, frames->items, frames->count) {
        encoder->open(encoder, NULL, SHAPE_OBJECT);
        encoder->number(encoder, KEY_FRAME_OFFSET, (int64_t)frame->offset);
        if (frame->module) {
            encoder->string(encoder, KEY_FRAME_MODULE, frame->module);
            encoder->string(encoder, KEY_FRAME_BUILD_ID, frame->build_id);
        }
        add_string(encoder, KEY_FRAME_FUNCTION, frame->function);
        add_string(encoder, KEY_FRAME_SOURCE, frame->source);
        encoder->close(encoder, SHAPE_OBJECT);
    }
    encoder->close(encoder, SHAPE_ARRAY);
}

static void add_field(Encoder *encoder, const Field *field, const void *value)
{
    const Optional *optional = value;
    switch (field->type) {
    case FIELD_STRING:
    case FIELD_WORD:
        add_string(encoder, field->name, *(const FieldOf_STRING *)value);
        break;
    case FIELD_NUMBER:
        encoder->number(encoder, field->name, *(const FieldOf_NUMBER *)value);
        break;
    case FIELD_NONZERO:
        add_nonzero(encoder, field->name, *(const FieldOf_NONZERO *)value);
        break;
    case FIELD_OPTIONAL:
        if (optional->known)
            encoder->number(encoder, field->name, optional->value);
        break;
    case FIELD_FLAG:
        add_flag(encoder, field->name, *(const FieldOf_FLAG *)value);
        break;
    case FIELD_API:
        add_api(encoder, *(const FieldOf_API *)value);
        break;
    case FIELD_CODE:
        if (*(const FieldOf_CODE *)value)
            encode_code(encoder, *(const FieldOf_CODE *)value);
        break;
    case FIELD_STRINGS_BY_NAME:
    case FIELD_NUMBERS_BY_NAME:
        add_pairs(encoder, field, value);
        break;
    case FIELD_NUMBERS:
        add_numbers(encoder, field->name, value);
        break;
    case FIELD_FRAMES:
        add_frames(encoder, field->name, value);
        break;
    }
}

void encode_event(Encoder *encoder, const Event *event)
{
    encoder->open(encoder, NULL, SHAPE_OBJECT);
    add_string(encoder, KEY_EVENT, event_names[event->kind]);
    add_nonzero(encoder, KEY_TIME, event->t);
    add_nonzero(encoder, KEY_THREAD, event->tid);
    if (event->from != FROM_SHIM || event->kind == EVENT_process)
        add_string(encoder, KEY_FROM, provenance_names[event->from]);
    EACH (field, event_fields, event_field_count)
        if (field->event == event->kind)
            add_field(encoder, field, (const char *)event + field->offset);
    encoder->close(encoder, SHAPE_OBJECT);
}

static Text *line_key(const Encoder *encoder, const char *key)
{
    Text *line = encoder->context;
    if (line->length && !strchr("{[\n", line->data[line->length - 1]))
        text_put(line, ",");
    if (key) {
        text_add_json(line, key);
        text_put(line, ":");
    }
    return line;
}

static void line_open(Encoder *encoder, const char *key, Shape shape)
{
    text_put(line_key(encoder, key), shape == SHAPE_ARRAY ? "[" : "{");
}

static void line_close(Encoder *encoder, Shape shape)
{
    text_put(encoder->context, shape == SHAPE_ARRAY ? "]" : "}");
}

static void line_string(Encoder *encoder, const char *key, const char *value)
{
    text_add_json(line_key(encoder, key), value);
}

static void line_number(Encoder *encoder, const char *key, int64_t value)
{
    text_add_number(line_key(encoder, key), value);
}

static void line_truth(Encoder *encoder, const char *key)
{
    text_put(line_key(encoder, key), "true");
}

void event_line(const Event *event, Text *into)
{
    encode_event(&(Encoder){line_open, line_close, line_string, line_number, line_truth, into},
                 event);
    text_put(into, "\n");
}
