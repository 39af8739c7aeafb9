/* Traces a call into a driver: one event before it, since it may never return, and one after. */
#pragma once

#include "shim/hooks.h"

typedef struct {
    Hook hook;
    int64_t began_us, us;
} Call;

/* Starts the "enter" event, for the caller to add to and write. */
Text call_event(const Site *site);
/* Starts the clock. */
Call call_start(const Site *site);
/* Starts the "leave" event, for the caller to add to and write. */
Text call_leave(Call *call, int result);

/* The same for a call with nothing to add. They take care of errno, and the second gives `result`.
 */
Call call_enter_plain(const Site *site);
int call_leave_plain(Call *call, int result);
