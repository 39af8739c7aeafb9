/* HIP takes pointers into the environment before it calls hsa_init, and reads them afterwards,
 * never through getenv. So the environment is given a copy of the variable, and the new value is
 * written over the original, where only HIP still looks. It must not be longer. */
#pragma once

#include "core/base.h"

/* `assignment` is "NAME=value". */
bool environment_can_overwrite(const char *assignment);
void environment_overwrite(const char *assignment);
