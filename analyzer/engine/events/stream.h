/* Passes decoded events on as today's gpuguard would have written them. An older one left things
 * out, and a newer one may name an API, a call or a finding that is not known here. */
#pragma once

#include "analyzer/engine/events/decode.h"
#include "analyzer/engine/events/sink.h"

/* Starts as {0}, but for the sink. */
typedef struct {
    const Sink *sink;
    Provenance from; /* of the latest process */
    bool tells_need; /* so that a ruling which names no need has seen none */
} Stream;

/* What is not known goes as a foreign event, in place of the event or beside the rest of it. */
void stream_send(Stream *stream, const Decoded *decoded);
