/* An event borrows all that it points to, so what must last is copied. */
#pragma once

#include "analyzer/base/support.h"
#include "core/events.h"

Event *event_copy(const Event *event);
/* Takes a copy, or NULL. */
void event_free(Event *copy);

/* The same event, with "" for each string field that is NULL. */
Event event_with_strings(const Event *event);
/* NULL for an event without any. */
const Code *event_code(const Event *event);

/* `is_word` as for a WORD of core/events.h. */
typedef void StringVisit(void *context, char **string, bool is_word);
/* Visits each string that a copy owns. */
void event_visit_strings(Event *copy, StringVisit *visit, void *context);
