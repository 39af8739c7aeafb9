/* One traced call that hands code to a GPU: a load, or the first use of what was loaded lazily. */
#pragma once

#include "shim/hooks/call.h"

/* Whose code it is. */
typedef enum {
    OWNER_VENDOR,
    OWNER_PROGRAM, /* read from a file, or made at run time */
    OWNER_MAPPED,  /* in one of the libraries that the plan was made for */
} Owner;

typedef struct {
    /* The caller sets these. */
    const Site *site;
    const Gpu *gpu; /* NULL when the thread has no context */
    const Code *code;
    const char *origin; /* the file that holds the code; "" for code made at run time */
    Owner owner;
    unsigned unit;
    bool binds; /* the code is on the GPU when this call succeeds */

    Call call;
    bool entered;
    const Image *compiled; /* the image that this GPU needs compiled, or NULL */
    uint64_t cache_before;
} Step;

/* Which call pays for a lazy compile is not documented. One that takes this long has. */
enum { COMPILE_US = 20000 };

void step_begin(Step *step);
/* Returns `result`. */
int step_end(Step *step, int result);

/* The image that `gpu` would compile from `code`, or NULL. */
const Image *step_compiled_image(const Code *code, const Gpu *gpu);
/* Traces a compile. `cache` is "hit", "miss" or "unknown". */
void trace_jit(const Step *step, const char *target, int version, const char *cache);
