/* A run is the topmost process that was started with the shim, and its descendants. */
#pragma once

#include "core/text.h"

/* Adds the name of this process's run, which is that of its trace folder. */
void run_name(Text *into);
