/* Every input is read as the same stream of events, those of core/events.h. A process event starts
 * a process, and the others belong to the latest one. */
#pragma once

#include "analyzer/base/support.h"
#include "core/events.h"

typedef struct {
    void *context;
    /* Each string field is set, and each API and call is known, but for a sign's API. */
    void (*event)(void *context, const Event *event);
    /* The processes since the last call were one run. */
    void (*run_end)(void *context);
} Sink;

/* Hands the event over, with "" for the strings that it lacks. */
void sink_send(const Sink *sink, Provenance from, const Event *event);
