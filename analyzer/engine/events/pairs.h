/* Looks up named values, and builds lists of them. */
#pragma once

#include "core/events.h"

/* NULL and 0 for a name that is not there. */
const char *pairs_string(Pairs pairs, const char *name);
int64_t pairs_number(Pairs pairs, const char *name);

/* These are for a list that starts as {0}, and owns its names and strings. */
void pairs_set(Pairs *pairs, const char *name, const char *string);
/* Adds those of `from` whose names it lacks. */
void pairs_add_missing(Pairs *pairs, Pairs from);
void pairs_remove(Pairs *pairs, const char *name);
void pairs_free(Pairs *pairs);
