/* Sets a variable for the length of one call, while other threads may be inside getenv.
 *
 * setenv would free the array that they are reading. Here each change is one pointer store, and
 * nothing that a reader could hold is ever freed. One change at a time: the caller holds a lock. */
#pragma once

#include "core/base.h"

/* `assignment` is "NAME=value". */
bool environment_push(const char *assignment);
/* Puts the old value back. A child that is forked in between gets it back too. */
void environment_pop(void);
