/* Traces a call into a driver: one event before it, since it may never return, and one after. */
#pragma once

#include "shim/hooks/hook.h"

typedef struct {
    const ApiCall *call;
    int64_t began_us, us;
} Call;

/* Each adds the call's name to what the caller has filled in. */
void call_trace_enter(const Site *site, EnterEvent enter);
void call_trace_leave(const Call *call, LeaveEvent leave);
Call call_start(const Site *site);
void call_stop(Call *call);

/* All of that for a call with little to add. They take care of errno, and the second gives
 * `result`.
 */
Call call_enter_plain(const Site *site, const char *mask);
int call_leave_plain(Call *call, int result);

/* For an allocation, which is frequent, and so is traced only after it has failed. Gives `result`.
 * A context is an allocation of no size. */
int call_allocated(const Site *site, size_t size, int result);
