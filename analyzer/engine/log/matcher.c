#include "analyzer/engine/log/matcher.h"

#include "analyzer/base/support.h"

#include <ctype.h>
#include <stdlib.h>

enum { BLOCK = 16, BUCKET_BITS = 14 };

typedef struct {
    uint32_t start;        /* its first four characters */
    uint32_t next;         /* in the same bucket, counting from 1; 0 ends the chain */
    char *text;            /* with each * replaced by NUL */
    size_t pieces, length; /* the length is the first piece's */
    int64_t tried;         /* the last line in which its first piece was found */
    Regex regex;
} Pattern;

struct Matcher {
    uint32_t buckets[1 << BUCKET_BITS];
    Pattern *patterns;
    size_t count;
    int64_t lines;
    char *text, *lower; /* the line being scanned */
    size_t capacity;
};

static uint32_t four_at(const char *text)
{
    uint32_t value = 0;
    memcpy(&value, text, sizeof value);
    return value;
}

static size_t bucket_of(uint32_t four)
{
    return four * 2654435761U >> (32 - BUCKET_BITS);
}

Matcher *matcher_new(void)
{
    return must(calloc(1, sizeof(Matcher)));
}

void matcher_add(Matcher *matcher, const char *literal, const char *regex)
{
    Pattern *pattern = LIST_ADD(matcher->patterns, matcher->count);
    *pattern = (Pattern){.text = must(strdup(literal)), .pieces = 1, .regex = {.source = regex}};
    for (char *at = pattern->text; *at; at++) {
        pattern->pieces += *at == '*';
        *at = (char)(*at == '*' ? '\0' : tolower((unsigned char)*at));
    }
    pattern->length = strlen(pattern->text);
    memcpy(&pattern->start, pattern->text, smaller(pattern->length, sizeof pattern->start));
    uint32_t *bucket = &matcher->buckets[bucket_of(pattern->start)];
    pattern->next = *bucket;
    *bucket = (uint32_t)matcher->count;
}

static bool matches(Pattern *pattern, const char *at, size_t left, int64_t line)
{
    const size_t last = pattern->length - 1; /* many patterns start alike, and few end alike */
    if (last >= left || at[last] != pattern->text[last] || pattern->tried == line ||
        memcmp(at, pattern->text, last) != 0)
        return false;
    pattern->tried = line;
    const char *piece = pattern->text;
    for (size_t i = 1; at && i < pattern->pieces; i++) {
        at += strlen(piece);
        piece += strlen(piece) + 1;
        at = strstr(at, piece);
    }
    return at != NULL;
}

/* In blocks of a fixed size, which the compiler turns into vector code. */
static void copy_lower(char *restrict to, const char *restrict from, size_t size)
{
    memcpy(to, from, size);
    for (size_t at = 0; at < size; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            to[at + i] = (char)(to[at + i] | ((unsigned char)(to[at + i] - 'A') < 26 ? 0x20 : 0));
}

static Line prepare(Matcher *matcher, const char *text, size_t length)
{
    if (length + BLOCK >= matcher->capacity) {
        matcher->capacity = 2 * (length + BLOCK);
        free(matcher->text);
        matcher->text = must(calloc(2, matcher->capacity));
        matcher->lower = matcher->text + matcher->capacity;
    }
    memcpy(matcher->text, text, length);
    matcher->text[length] = '\0';
    Line line = {.text = line_clean(matcher->text), .lower = matcher->lower};
    line.length = strlen(line.text);
    copy_lower(matcher->lower, line.text, line.length + 1);
    return line;
}

void matcher_scan(Matcher *matcher, const char *text, size_t length, Hit *hit, void *context)
{
    Line line = prepare(matcher, text, length);
    const char *lower = line.lower;
    const size_t end = line.length;
    const int64_t number = ++matcher->lines;
    for (size_t at = 0; at + sizeof(uint32_t) <= end; at++) {
        const uint32_t four = four_at(lower + at);
        for (uint32_t i = matcher->buckets[bucket_of(four)]; i; i = matcher->patterns[i - 1].next) {
            Pattern *pattern = &matcher->patterns[i - 1];
            if (pattern->start != four || !matches(pattern, lower + at, end - at, number))
                continue;
            line.at = at;
            if (!pattern->regex.source ||
                regex_find(&pattern->regex, line.text, end, 0, &line.captures))
                hit(context, i - 1, &line);
        }
    }
}

void matcher_free(Matcher *matcher)
{
    EACH (pattern, matcher->patterns, matcher->count) {
        free(pattern->text);
        regex_free(&pattern->regex);
    }
    free(matcher->patterns);
    free(matcher->text);
    free(matcher);
}
