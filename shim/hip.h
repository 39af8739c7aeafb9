/* What the shim knows of AMD's runtime in this process. */
#pragma once

#include "shim/hooks.h"

/* The GPUs as the program sees them, with the numbers that they have in the trace.
 * NULL until hsa_init has been called. */
const Machine *hip_machine(void);
/* This thread's current GPU, or NULL. It initialises HIP, as the caller is about to. */
const Gpu *hip_current_gpu(const Site *site);
