/* One line of a log. */
#pragma once

#include "core/text.h"

/* A cleaned line, in its own case and in lower case. */
typedef struct {
    const char *text, *lower;
    size_t at; /* where a pattern matched */
} Line;

/* Removes colour codes and escaped quotes in place, and skips the prefixes of log collectors. */
const char *line_clean(char *text);

/* The text after the first `key` in the line, which is given in lower case; or NULL. */
const char *line_after(const Line *line, const char *key);
/* Copies the value of key=value or key="some value"; false when it is missing or empty. */
bool line_value(const Line *line, const char *key, char *value, size_t size);
bool line_has(const Line *line, const char *words);
/* Copies up to the first of `stops`, without the spaces around it. */
void copy_until(char *to, size_t size, const char *from, const char *stops);
