#include "analyzer/engine/events/stream.h"

#include "analyzer/engine/causes/cause.h"
#include "guard/rule.h"

#include <stdlib.h>

/* Version 0.1.0 gave a pid only in the shim, and no version of its own to a log. A process without
 * a format stands for the lost start of a trace. */
static Provenance infer_provenance(const ProcessEvent *process)
{
    if (process->pid || !process->format)
        return FROM_SHIM;
    return *process->gpuguard ? FROM_MACHINE : FROM_LOG;
}

/* Version 0.1.0 took every command to need its code. */
static void upgrade_ruling(const Stream *stream, RulingEvent *ruling)
{
    if (string_equal(ruling->action, "kept-other-code"))
        ruling->action = action_names[ACTION_KEEP_UNNEEDED];
    if (!*ruling->need && !stream->tells_need)
        ruling->need = "presumed";
}

static void send_foreign(const Stream *stream, const char *kind, const char *name)
{
    char *what = string_new("the %s \"%s\"", kind, name);
    sink_send(stream->sink, stream->from, EVENT(foreign, .what = what));
    free(what);
}

/* False, after a foreign event, when the event means nothing here. */
static bool check_subject(const Stream *stream, const Decoded *decoded)
{
    const Event *event = decoded->event;
    if (decoded->unknown_api && (*decoded->unknown_api || event->kind != EVENT_sign))
        send_foreign(stream, "vendor", decoded->unknown_api);
    else if (event->kind == EVENT_enter && !api_call(event->enter.call))
        send_foreign(stream, "call", event->enter.call);
    else if (event->kind == EVENT_leave && !api_call(event->leave.call))
        send_foreign(stream, "call", event->leave.call);
    else if (event->kind == EVENT_sign && cause_find(event->sign.cause) == CAUSE_COUNT)
        send_foreign(stream, "finding", event->sign.cause);
    else
        return true;
    return false;
}

void stream_send(Stream *stream, const Decoded *decoded)
{
    Event event = *decoded->event;
    if (event.kind == EVENT_process) {
        stream->from = decoded->says_from ? event.from : infer_provenance(&event.process);
        stream->tells_need = decoded->says_from && event.process.format;
    }
    if (event.kind == EVENT_ruling)
        upgrade_ruling(stream, &event.ruling);
    if (!check_subject(stream, decoded))
        return;
    if (decoded->unknown_code)
        send_foreign(stream, "vendor", decoded->unknown_code);
    sink_send(stream->sink, decoded->says_from ? event.from : stream->from, &event);
}
