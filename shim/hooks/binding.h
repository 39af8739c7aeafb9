/* Finds the function behind a direct export: what the caller would have been bound to without the
 * shim. A bound call waits for no dlopen, and so the loader is asked only when several libraries
 * define the name and none of them is a preload. */
#pragma once

#include "core/api.h"

/* NULL when nothing defines it. `call` is the function's place among its API's. */
void *binding_now(ApiId api, size_t call, const void *caller);
/* For launches: the last answer for this caller's module, without a look at what has been unloaded.
 * A driver that is loaded again has to be started again, which makes all answers expire. */
void *binding_recent(ApiId api, size_t call, const void *caller);
void bindings_expire(void);
