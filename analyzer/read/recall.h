/* Parses events, and remembers the recent ones. The processes of a service or a fleet write the
 * same events over and over, with only the time and the thread changed. */
#pragma once

#include <jansson.h>

enum { RECALL_SLOTS = 128 };

/* Starts as {0}. */
typedef struct {
    struct {
        char *line;
        json_t *event;
    } slots[RECALL_SLOTS];
} Recall;

/* As json_loads, but the result may share its members with earlier ones: leave them unchanged. */
json_t *recall_parse(Recall *recall, const char *line);
void recall_free(Recall *recall);
