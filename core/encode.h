/* Walks an event in the shape that it has as JSON. Nothing here allocates or formats, so with a
 * fixed Text it is safe in a signal handler. */
#pragma once

#include "core/events.h"

/* The keys that are not fields of EVENTS, for writer and reader. Every event has the first four. */
#define KEY_EVENT "event"
#define KEY_TIME "t"
#define KEY_THREAD "tid"
#define KEY_FROM "from"
#define KEY_API "vendor"

#define KEY_SETS "sets"
#define KEY_DAMAGE "damage"
#define KEY_DAMAGE_OFFSET "damage_offset"
#define KEY_SET_CONTAINERS "containers"
#define KEY_SET_EMPTY "empty"
#define KEY_SET_IMAGES "images"
#define KEY_IMAGE_KIND "kind"
#define KEY_IMAGE_TARGET "target"
#define KEY_IMAGE_COMPRESSION "compression"
#define KEY_IMAGE_VERSION "version"
#define KEY_IMAGE_BUNDLE_VERSION "bundle_version"
#define KEY_IMAGE_COUNT "count"

#define KEY_FRAME_OFFSET "offset"
#define KEY_FRAME_MODULE "module"
#define KEY_FRAME_BUILD_ID "build_id"
#define KEY_FRAME_FUNCTION "function"
#define KEY_FRAME_SOURCE "source"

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
