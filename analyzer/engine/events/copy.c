#include "analyzer/engine/events/copy.h"

#include <stdlib.h>

static void visit_set(const char *const *string, bool is_word, StringVisit *visit, void *context)
{
    if (*string)
        visit(context, (char **)string, is_word);
}

static void visit_field(const Field *field, void *value, StringVisit *visit, void *context)
{
    const Pairs *pairs = value;
    const Frames *frames = value;
    switch (field->type) {
    case FIELD_STRING:
    case FIELD_WORD:
        visit_set(value, field->type == FIELD_WORD, visit, context);
        break;
    case FIELD_STRINGS_BY_NAME:
    case FIELD_NUMBERS_BY_NAME:
        EACH (pair, pairs->items, pairs->count) {
            visit_set(&pair->name, true, visit, context);
            visit_set(&pair->string, false, visit, context);
        }
        break;
    case FIELD_FRAMES:
        EACH (frame, frames->items, frames->count) {
            visit_set(&frame->module, false, visit, context);
            visit_set(&frame->function, false, visit, context);
            visit_set(&frame->source, false, visit, context);
        }
        break;
    case FIELD_NUMBER:
    case FIELD_NONZERO:
    case FIELD_OPTIONAL:
    case FIELD_FLAG:
    case FIELD_API:
    case FIELD_CODE:
    case FIELD_NUMBERS:
        break;
    }
}

void event_visit_strings(Event *copy, StringVisit *visit, void *context)
{
    EACH (field, event_fields, event_field_count)
        if (field->event == copy->kind)
            visit_field(field, (char *)copy + field->offset, visit, context);
}

static void *duplicate(const void *items, size_t count, size_t size)
{
    return count ? memcpy(must(calloc(count, size)), items, count * size) : NULL;
}
#define DUPLICATE(list) \
    ((list)->items = duplicate((list)->items, (list)->count, sizeof *(list)->items))

static void copy_lists(FieldType type, void *value)
{
    const Code **code = value;
    if (type == FIELD_STRINGS_BY_NAME || type == FIELD_NUMBERS_BY_NAME) {
        DUPLICATE((Pairs *)value);
    } else if (type == FIELD_NUMBERS) {
        DUPLICATE((Numbers *)value);
    } else if (type == FIELD_FRAMES) {
        DUPLICATE((Frames *)value);
    } else if (type == FIELD_CODE && *code) {
        Code *copy = must(calloc(1, sizeof *copy));
        code_copy(*code, copy);
        *code = copy;
    }
}

static void free_lists(FieldType type, void *value)
{
    Code **code = value;
    if (type == FIELD_STRINGS_BY_NAME || type == FIELD_NUMBERS_BY_NAME) {
        free((void *)((Pairs *)value)->items);
    } else if (type == FIELD_NUMBERS) {
        free((void *)((Numbers *)value)->items);
    } else if (type == FIELD_FRAMES) {
        free((void *)((Frames *)value)->items);
    } else if (type == FIELD_CODE && *code) {
        code_free(*code);
        free(*code);
    }
}

static void copy_string(void *context, char **string, bool is_word)
{
    (void)context;
    (void)is_word;
    *string = must(strdup(*string));
}

static void free_string(void *context, char **string, bool is_word)
{
    (void)context;
    (void)is_word;
    free(*string);
}

Event *event_copy(const Event *event)
{
    Event *copy = must(malloc(sizeof *copy));
    *copy = event_with_strings(event);
    EACH (field, event_fields, event_field_count)
        if (field->event == copy->kind)
            copy_lists(field->type, (char *)copy + field->offset);
    event_visit_strings(copy, copy_string, NULL);
    return copy;
}

void event_free(Event *copy)
{
    if (!copy)
        return;
    event_visit_strings(copy, free_string, NULL);
    EACH (field, event_fields, event_field_count)
        if (field->event == copy->kind)
            free_lists(field->type, (char *)copy + field->offset);
    free(copy);
}

Event event_with_strings(const Event *event)
{
    Event whole = *event;
    EACH (field, event_fields, event_field_count)
        if (field->event == whole.kind &&
            (field->type == FIELD_STRING || field->type == FIELD_WORD)) {
            const char **string = (void *)((char *)&whole + field->offset);
            *string = string_or_empty(*string);
        }
    return whole;
}

const Code *event_code(const Event *event)
{
    EACH (field, event_fields, event_field_count)
        if (field->event == event->kind && field->type == FIELD_CODE)
            return *(const FieldOf_CODE *)(const void *)((const char *)event + field->offset);
    return NULL;
}
