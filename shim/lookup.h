/* Symbol lookups: the shim's dlsym, and finding the function behind a direct export.
 *
 * All of it may run before any constructor, this library's or a sanitizer's. Until a name is known
 * to be a hook's, nothing here allocates or calls more than the dynamic loader. */
#pragma once

#include "shim/hooks.h"

typedef void *Dlsym(void *handle, const char *name);

/* For entry.S: the dlsym after ours, and what to do with a name that may be a hook's. */
typedef struct {
    void *value;
    Dlsym *jump; /* when not NULL, the call goes there untouched */
} Route;
extern Dlsym *_Atomic lookup_next;
Route lookup_route(void *handle, const char *name, const void *caller);

/* What `caller` would have been bound to without the shim; NULL when nothing defines it. */
void *lookup_real(Hook hook, const void *caller);
/* Another function of the library that holds `function`, or NULL. */
void *lookup_beside(const void *function, const char *name);
