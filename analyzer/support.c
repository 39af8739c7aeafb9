#include "analyzer/support.h"

#include <stdlib.h>
#include <string.h>

static void vprint_inert(FILE *out, const char *format, va_list arguments) PRINTF(2, 0);
static void vprint_inert(FILE *out, const char *format, va_list arguments)
{
    Text raw = {0};
    Text inert = {0};
    text_vadd(&raw, format, arguments);
    text_add_printable(&inert, text_string(&raw));
    fputs(text_string(&inert), out);
    text_free(&raw);
    text_free(&inert);
}

Status complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("gpuguard: ", stderr);
    vprint_inert(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return STATUS_BAD_INPUT;
}

void print_inert(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_inert(out, format, arguments);
    va_end(arguments);
}

void *must(void *memory)
{
    if (!memory) {
        fputs("gpuguard: out of memory\n", stderr);
        exit(STATUS_BAD_INPUT);
    }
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

const char *field_string(const json_t *object, const char *key)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

int64_t field_number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

int field_int(const json_t *object, const char *key)
{
    const int64_t value = field_number(object, key);
    return value < 0 ? 0 : (int)smaller((uint64_t)value, 999999999);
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

void json_print(const json_t *value, FILE *out)
{
    json_dumpf(value, out, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    fputc('\n', out);
}
