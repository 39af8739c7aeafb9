/* Compiles at run time: NVRTC, HIPRTC, and the last step of the driver's linker. */
#pragma once

#include "shim/hooks/step.h"

/* The architecture that a compiler's options ask for, or "". */
const char *compile_target(int count, const char *const *options);
Step compile_begin(const Site *site, const char *target);
/* `supported` is what the compiler builds for, where it has failed and can say. Gives `result`. */
int compile_end(Step *step, const char *target, int result, Numbers supported);
