/* Reads what a load is given: its code, and where that comes from. */
#pragma once

#include "shim/hooks/step.h"

typedef struct {
    Step step; /* ready for step_begin, with `binds` set */
    Code code;
    Text origin;
    const void *image;
    const char *path;
} Load;

/* For an image in memory, or else the path of one. It loads no codec. */
void load_read(Load *load, const Site *site, const void *image, const char *path);
/* Reads the code again, with the codecs, where this thread may load them. */
void load_unpack(Load *load);
void load_free(Load *load);
