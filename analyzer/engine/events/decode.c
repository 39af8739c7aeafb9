#include "analyzer/engine/events/decode.h"

#include "analyzer/engine/events/code_json.h"
#include "analyzer/engine/events/copy.h"
#include "core/api.h"
#include "core/encode.h"

#include <stdlib.h>

void *decoded_own(Decoded *decoded, void *memory)
{
    return *LIST_ADD(decoded->owned, decoded->owned_count) = memory;
}

static void *allocate(Decoded *decoded, size_t count, size_t size)
{
    return decoded_own(decoded, must(calloc(count + 1, size)));
}

static Pairs read_pairs(Decoded *decoded, json_t *object, FieldType type)
{
    Pair *items = allocate(decoded, json_object_size(object), sizeof *items);
    size_t count = 0;
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (object, name, value)
        if (type == FIELD_STRINGS_BY_NAME ? json_is_string(value) : json_is_integer(value))
            items[count++] = (Pair){name, json_string_value(value), json_integer_value(value)};
    return (Pairs){items, count};
}

static Numbers read_numbers(Decoded *decoded, const json_t *array)
{
    int *items = allocate(decoded, json_array_size(array), sizeof *items);
    for (size_t i = 0; i < json_array_size(array); i++)
        items[i] = clamp_signed(json_integer_value(json_array_get(array, i)));
    return (Numbers){items, json_array_size(array)};
}

static Frames read_frames(Decoded *decoded, const json_t *array)
{
    Frame *items = allocate(decoded, json_array_size(array), sizeof *items);
    size_t i = 0;
    const json_t *frame = NULL;
    json_array_foreach (array, i, frame) {
        items[i] =
            (Frame){.module = json_string_value(json_object_get(frame, KEY_FRAME_MODULE)),
                    .offset = (uint64_t)field_number(frame, KEY_FRAME_OFFSET),
                    .function = json_string_value(json_object_get(frame, KEY_FRAME_FUNCTION)),
                    .source = json_string_value(json_object_get(frame, KEY_FRAME_SOURCE))};
        STRING_SET(items[i].build_id, field_string(frame, KEY_FRAME_BUILD_ID));
    }
    return (Frames){items, json_array_size(array)};
}

static ApiId read_api(Decoded *decoded, const json_t *object)
{
    const ApiId api = api_by_key(field_string(object, KEY_API));
    if (api == API_COUNT)
        decoded->unknown_api = field_string(object, KEY_API);
    return api;
}

static const Code *read_code(Decoded *decoded, const json_t *object)
{
    if (!json_object_get(object, KEY_SETS) && !json_object_get(object, KEY_DAMAGE))
        return NULL;
    Code *code = allocate(decoded, 0, sizeof *code);
    decoded->unknown_code = code_from_json(object, code);
    return code;
}

static void read_field(Decoded *decoded, const json_t *object, const Field *field)
{
    void *place = (char *)decoded->event + field->offset;
    json_t *value = json_object_get(object, field->name);
    switch (field->type) {
    case FIELD_STRING:
    case FIELD_WORD:
        *(FieldOf_STRING *)place = string_or_empty(json_string_value(value));
        break;
    case FIELD_NUMBER:
    case FIELD_NONZERO:
        *(FieldOf_NUMBER *)place = json_integer_value(value);
        break;
    case FIELD_OPTIONAL:
        *(FieldOf_OPTIONAL *)place = (Optional){json_is_integer(value), json_integer_value(value)};
        break;
    case FIELD_FLAG:
        *(FieldOf_FLAG *)place = json_is_true(value);
        break;
    case FIELD_API:
        *(FieldOf_API *)place = read_api(decoded, object);
        break;
    case FIELD_CODE:
        *(FieldOf_CODE *)place = read_code(decoded, object);
        break;
    case FIELD_STRINGS_BY_NAME:
    case FIELD_NUMBERS_BY_NAME:
        *(Pairs *)place = read_pairs(decoded, value, field->type);
        break;
    case FIELD_NUMBERS:
        *(FieldOf_NUMBERS *)place = read_numbers(decoded, value);
        break;
    case FIELD_FRAMES:
        *(FieldOf_FRAMES *)place = read_frames(decoded, value);
        break;
    }
}

static void read_provenance(Decoded *decoded, const char *name)
{
    for (Provenance from = 0; from < FROM_COUNT; from++)
        if (string_equal(name, provenance_names[from])) {
            decoded->event->from = from;
            decoded->says_from = true;
        }
}

DecodeResult event_decode(const json_t *object, Decoded *decoded)
{
    *decoded = (Decoded){0};
    const json_t *time = json_object_get(object, KEY_TIME);
    const char *name = field_string(object, KEY_EVENT);
    if (time && !json_is_integer(time))
        return DECODE_REWRITTEN;
    EventKind kind = 0;
    while (kind < EVENT_COUNT && !string_equal(name, event_names[kind]))
        kind++;
    if (kind == EVENT_COUNT)
        return *name ? DECODE_UNKNOWN : DECODE_NAMELESS;

    Event *event = decoded->event = allocate(decoded, 0, sizeof *event);
    event->kind = kind;
    event->t = json_integer_value(time);
    event->tid = field_number(object, KEY_THREAD);
    read_provenance(decoded, field_string(object, KEY_FROM));
    EACH (field, event_fields, event_field_count)
        if (field->event == kind)
            read_field(decoded, object, field);
    return DECODE_DONE;
}

void decoded_free(Decoded *decoded)
{
    const Code *code = decoded->event ? event_code(decoded->event) : NULL;
    if (code)
        code_free((Code *)code);
    EACH (memory, decoded->owned, decoded->owned_count)
        free(*memory);
    free((void *)decoded->owned);
    *decoded = (Decoded){0};
}
