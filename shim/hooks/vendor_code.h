/* The code in a vendor's large library. It never decides what is hidden, and a diagnosis needs it
 * only when none of it runs on some GPU. So it is read once the GPUs are known, and only until each
 * has some: all of cuBLASLt would take 25 ms. */
#pragma once

#include "shim/signal/known.h"

/* For such a library, traces its name alone, and returns true. */
bool vendor_code_defer(Known *known);
/* Traces again, with its code, each of those that has none for a visible GPU. It may load codecs,
 * so hold no lock. */
void vendor_code_review(void);
