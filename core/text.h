/* Strings: a growing buffer, and the escaping that keeps text from outside inert. */
#pragma once

#include "core/base.h"

#include <stdarg.h>
#include <string.h>

/* Starts as {0}. When memory runs out it stops growing and sets `failed`. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
    bool fixed; /* `data` is the caller's own buffer, and does not grow */
} Text;

void text_append(Text *text, const void *bytes, size_t length);
/* These two, and text_append and text_add_json, are safe in a signal handler on a fixed Text. */
void text_put(Text *text, const char *string);
void text_add_number(Text *text, int64_t number);
/* Room for `more` bytes at data + length, or false. */
bool text_reserve(Text *text, size_t more);
void text_add(Text *text, const char *format, ...) PRINTF(2, 3);
void text_vadd(Text *text, const char *format, va_list arguments) PRINTF(2, 0);
/* Adds `separator` unless the text is empty. */
void text_separate(Text *text, const char *separator);
/* Adds a quoted JSON string. Bytes that are not UTF-8 become U+FFFD. */
void text_add_json(Text *text, const char *string);
/* Adds `string` with what a terminal would act on, and invalid bytes, spelled as \xNN. */
void text_add_printable(Text *text, const char *string);
/* Adds `string` as one shell word. */
void text_add_shell_word(Text *text, const char *string);
const char *text_string(const Text *text);
void text_free(Text *text);

/* Past the UTF-8 byte order mark that some editors write, if there is one. */
const char *string_past_mark(const char *string);
bool string_ends(const char *string, const char *suffix);
/* The position of `string` among `names`, or `fallback`. */
int string_index(const char *string, const char *const *names, size_t count, int fallback);
/* Copies as much as fits, and always terminates. */
void string_copy(char *to, size_t size, const char *from);
#define STRING_SET(array, from) string_copy(array, sizeof(array), from)
/* snprintf that returns false when the result was cut. */
bool string_format(char *to, size_t size, const char *format, ...) PRINTF(3, 4);
#define STRING_FORMAT(array, ...) string_format(array, sizeof(array), __VA_ARGS__)
/* Reads up to nine digits and moves past them; -1 when there are none, or more. */
int string_number(const char **cursor);

/* Whether the first `length` bytes of `word` are among `words`, which are separated by spaces or
 * NULL. One that ends in * stands for all that start with it. */
bool words_have(const char *words, const char *word, size_t length);

/* Copies the next of such words, and moves past it; false at their end. */
bool words_next(const char **cursor, char *word, size_t size);

/* The folder itself counts. Both are real paths. */
bool path_is_under(const char *path, const char *folder);
const char *path_name(const char *path);
/* "libamdhip64.so.6.3.42134-9a63ab0" gives "6.3.42134"; a name with one number or none gives "". */
void path_version(const char *path, char *version, size_t size);

/* These two are inline, and settle most cases on the first byte: reading a log is made of them. */
static inline bool string_starts(const char *string, const char *prefix)
{
    return !*prefix || (*string == *prefix && strncmp(string, prefix, strlen(prefix)) == 0);
}

static inline bool string_equal(const char *a, const char *b)
{
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}
