/* Whether the dynamic loader gives a program the shim at all. */
#pragma once

#include "core/events.h"

#include <sys/types.h>

/* Where the loader drops LD_PRELOAD for this executable when `user` runs it, records a process that
 * says why. ANY_USER stands for one who is neither root nor its owner. */
#define ANY_USER ((uid_t)-1)
void preload_examine(const char *executable, uid_t user, const Recorder *recorder);
