/* The GPU code that is mapped in this process. Each library is traced when it is first met. */
#pragma once

#include "core/program.h"
#include "shim/signal/known.h"

/* Scans every mapped file. With `may_load` it loads the codecs that it needs, so hold no lock. */
void inventory_take(Program *program, bool may_load);
/* Traces all that has been mapped since. Too slow for every load, it is for a failure. */
void inventory_refresh(void);
/* Traces just the module that holds this address. NULL when there is none. */
const Known *inventory_note(const void *address);
