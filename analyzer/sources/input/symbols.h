/* Turns a trace's frames, stored as module, build id and offset, into names. */
#pragma once

#include "analyzer/engine/events/decode.h"

/* Adds the function and the source to each of the event's frames whose very file is on this
 * machine, and fills in the executable where the module is "". */
void symbols_add(Decoded *decoded, const char *executable);
