/* PCRE2 patterns, which ignore case and are compiled when they are first used. */
#pragma once

#include "core/text.h"

typedef struct {
    const char *source;
    void *code;
} Regex;

enum { GROUP_COUNT = 8 };

typedef struct {
    const char *start; /* "" for a group that took no part */
    size_t length;
} Group;

typedef struct {
    Group groups[GROUP_COUNT]; /* the first is the whole match */
    size_t end;                /* its offset in the text */
} Captures;

/* Searches from the offset `from` on. */
bool regex_find(Regex *regex, const char *text, size_t length, size_t from, Captures *captures);
void regex_free(Regex *regex);

/* Copies as much as fits, without the spaces around it. */
void group_copy(char *to, size_t size, Group group);
#define GROUP_COPY(array, group) group_copy(array, sizeof(array), group)
/* The number that it starts with, or -1. */
int group_number(Group group);
/* The level of the version that it starts with, or 0. */
int group_level(Group group);
