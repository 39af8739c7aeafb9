/* The shim's dlsym, and what it asks of the loader's.
 *
 * All of it may run before any constructor, this library's or a sanitizer's. Until a name is known
 * to be a hook's, nothing here allocates or calls more than the dynamic loader. */
#pragma once

#include "shim/hooks/hook.h"

typedef void *Dlsym(void *handle, const char *name);

/* For entry.S: the dlsym after ours, which names may be a hook's, and what to do with those. */
typedef struct {
    void *value;
    Dlsym *jump; /* when not NULL, the call goes there untouched */
} Route;
extern Dlsym *_Atomic lookup_next;
extern bool lookup_filter[256]; /* by the low byte of 9 * name[0] + name[1] */
Route lookup_route(void *handle, const char *name, const void *caller);

/* What the loader would bind `caller` to without the shim, or NULL. It waits for any dlopen. */
void *lookup_for(const char *name, const void *caller);
/* Another function of the library that holds `function`; or else, when a second preload stands in
 * front of that library, of the first that is among `libraries`. NULL when there is none. */
void *lookup_beside(const void *function, const char *libraries, const char *name);
