#include "analyzer/engine/events/sink.h"

#include "analyzer/engine/events/copy.h"

void sink_send(const Sink *sink, Provenance from, const Event *event)
{
    Event whole = event_with_strings(event);
    whole.from = from;
    sink->event(sink->context, &whole);
}
