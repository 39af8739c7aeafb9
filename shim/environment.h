/* Sets a variable for the length of one call, while other threads may be inside getenv.
 *
 * setenv would free the array that they are reading. Here each change is one pointer store, and
 * nothing that a reader could hold is ever freed. */
#pragma once

#include "core/base.h"

/* Held around everything below, and around each driver's initialisation. A thread may take it
 * again, as when one vendor's interface is built on the other's. False as for lock_take. */
bool environment_lock(void);
void environment_unlock(void);

/* `assignment` is "NAME=value". */
bool environment_push(const char *assignment);
/* Puts the old value back. A child that is forked in between gets it back too. */
void environment_pop(void);

/* HIP takes pointers into the environment before it calls hsa_init, and reads them afterwards.
 * This gives the environment a copy of the variable, and writes the new value over the original,
 * where only HIP still looks. The new value must not be longer. */
bool environment_can_overwrite(const char *assignment);
void environment_overwrite(const char *assignment);
/* HIP also obeys CUDA_VISIBLE_DEVICES, and may just have taken a pointer to one that another thread
 * pushed for cuInit. This writes the user's own value over it. */
void environment_disown_recent(void);
