/* Finds out what shows that this process needs its GPU code. */
#pragma once

#include "guard/rule.h"

/* `driver_path` is that of the library which loads the code. It leaves `failure.command` set, for
 * a failure of this run to be remembered by. */
void demand_read(Demand *demand, ApiId api, const Program *program, const char *driver_path,
                 const Driver *driver);
