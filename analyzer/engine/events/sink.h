/* Every input is read as the same stream of events, those of docs/trace-format.md. A "process"
 * event starts a process, and the others belong to the latest one. */
#pragma once

#include "analyzer/base/support.h"

typedef struct {
    void *context;
    void (*event)(void *context, const json_t *event);
    /* The processes since the last call were one run. */
    void (*run_end)(void *context);
} Sink;

/* Sends an event that was made on the spot, and releases it. */
static inline void sink_send(const Sink *sink, json_t *event)
{
    sink->event(sink->context, must(event));
    json_decref(event);
}
