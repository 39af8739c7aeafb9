/* GPUs by the names that people and logs give them. */
#pragma once

#include "core/machine.h"

/* Takes "sm_86", "8.6", "gfx90a:xnack+" or a product name, in any letter case and with or without
 * the vendor. When it is unknown or ambiguous, `problem` says so and gives the nearest names. */
bool gpu_from_words(const char *words, Gpu *gpu, Text *problem);
/* The same for the forms that name an architecture. */
bool gpu_from_target(const char *words, Gpu *gpu);
/* Sets the API and target of a product that a log names, where the name may have more words. */
bool gpu_from_product(const char *name, Gpu *gpu);
