/* Groups a survey's files into backends: alternatives, of which a GPU needs just one. */
#pragma once

#include "analyzer/sources/survey/survey.h"
#include "core/program.h"

typedef struct {
    char *folder; /* such as ".../lib/ollama/cuda_v12"; "" for the program's plain libraries */
    ApiId api;
    Program program;
    bool on_disk;
    int runtime;  /* the level of the CUDA runtime that it needs, or 0 */
    char *driver; /* where that comes with the program, as HIP does: the one that it would use */
    bool driver_is_bundled;
} Backend;

typedef struct {
    Backend *items;
    size_t count;
} Backends;

/* With `use_host`, what comes with programs, as ROCm does, and is not bundled is looked for on this
 * machine. */
Backends backends_of(const Survey *survey, bool use_host);
/* "cuda_v12", or "" when it is the only kind. */
const char *backend_name(const Backend *backend);
void backends_free(Backends *backends);
