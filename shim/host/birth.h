/* What the process was started with, which only a constructor can still see. */
#pragma once

#include "core/base.h"

/* A daemon closes its standard streams, and descriptor 2 may then be any file of its own. This is
 * whether it is still the first one, or a terminal, or a log that standard output goes to as well.
 */
bool host_has_error_stream(void);
/* The array of variables that `main` was given, or NULL. */
char **host_first_variables(void);
