/* Walks an event in the shape that it has as JSON. Nothing here allocates or formats, so with a
 * fixed Text it is safe in a signal handler. */
#pragma once

#include "core/events.h"

typedef enum { SHAPE_OBJECT, SHAPE_ARRAY } Shape;

/* What is built: text in the shim, and values in the analyzer. `key` is NULL in an array, and for
 * the outermost object. */
typedef struct Encoder {
    void (*open)(struct Encoder *encoder, const char *key, Shape shape);
    void (*close)(struct Encoder *encoder, Shape shape);
    void (*string)(struct Encoder *encoder, const char *key, const char *value);
    void (*number)(struct Encoder *encoder, const char *key, int64_t value);
    void (*truth)(struct Encoder *encoder, const char *key);
    void *context;
} Encoder;

void encode_event(Encoder *encoder, const Event *event);
/* Adds the fields that describe `code` to the object that is open. */
void encode_code(Encoder *encoder, const Code *code);
/* Adds the event as one line of a trace. */
void event_line(const Event *event, Text *into);
