/* Turns the JSON of a trace or a report into an event, by the declaration in core/events.h. */
#pragma once

#include "analyzer/base/support.h"
#include "core/events.h"

/* It borrows its strings from the JSON. */
typedef struct {
    Event *event;
    bool says_from;
    const char *unknown_api;  /* the key of the event's own API, where that is not known; or NULL */
    const char *unknown_code; /* likewise, of code that has been left out */
    void **owned;             /* by decoded_free, which frees each */
    size_t owned_count;
} Decoded;

typedef enum {
    DECODE_DONE,
    DECODE_UNKNOWN,   /* an event of a newer gpuguard */
    DECODE_NAMELESS,  /* no event at all */
    DECODE_REWRITTEN, /* its time is no whole number */
} DecodeResult;

/* A field that is missing, or of another type, is not set. `object` may be NULL. `decoded->event`
 * is NULL unless it is done. */
DecodeResult event_decode(const json_t *object, Decoded *decoded);
/* Has `memory` freed along with the event, and returns it. */
void *decoded_own(Decoded *decoded, void *memory);
void decoded_free(Decoded *decoded);
