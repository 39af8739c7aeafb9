#include "analyzer/base/support.h"

#include "analyzer/base/message.h"

#include <stdlib.h>
#include <string.h>

void *must(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

char *string_new(const char *format, ...)
{
    char *string = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return must(length < 0 ? NULL : string);
}

void *list_grow(void *items, size_t *count, size_t size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if (!items || (*count & (*count - 1)) == 0)
        items = must(reallocarray(items, *count ? 2 * *count : 1, size));
    memset((char *)items + *count * size, 0, size);
    ++*count;
    return items;
}

const char *string_or_empty(const char *string)
{
    return string ? string : "";
}

void string_replace(char **place, const char *string)
{
    char *copy = must(strdup(string));
    free(*place);
    *place = copy;
}

void words_add(Words *words, const char *word)
{
    if (string_index(word, (const char *const *)words->items, words->count, -1) < 0)
        *LIST_ADD(words->items, words->count) = must(strdup(word));
}

void words_free(Words *words)
{
    EACH (word, words->items, words->count)
        free(*word);
    free(words->items);
    *words = (Words){0};
}

void index_add(json_t **index, const char *key, size_t position)
{
    if (!*index)
        *index = must(json_object());
    json_object_set_new_nocheck(*index, key, must(json_integer((json_int_t)position)));
}

bool index_find(const json_t *index, const char *key, size_t *position)
{
    const json_t *found = json_object_get(index, key);
    *position = (size_t)json_integer_value(found);
    return found != NULL;
}

const char *field_string(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

int64_t field_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

int clamp_signed(int64_t value)
{
    enum { LARGEST = 999999999 };
    return value < -LARGEST ? -LARGEST : value > LARGEST ? LARGEST : (int)value;
}

int clamp_count(int64_t value)
{
    return value < 0 ? 0 : clamp_signed(value);
}

int field_int(const json_t *object, const char *key)
{
    return clamp_count(field_number(object, key));
}

bool field_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *json_text(const char *string)
{
    json_t *value = json_string(string);
    if (!value) {
        Text quoted = {0};
        text_add_json(&quoted, string);
        value = json_loads(text_string(&quoted), JSON_DECODE_ANY, NULL);
        text_free(&quoted);
    }
    return must(value);
}
