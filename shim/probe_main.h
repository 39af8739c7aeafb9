/* The inside of the probe process. guard/probe.h is the host's side. */
#pragma once

#include "guard/protocol.h"

typedef struct {
    /* Loads and initialises the driver, and lists its GPUs. False when it cannot be loaded. */
    bool (*start)(const Request *request, Listing *listing);
    Answer (*load)(int ordinal, const void *image);
} ProbeBackend;

extern const ProbeBackend probe_cuda, probe_hip;
Answer probe_rocblas(int ordinal, const char *path);

/* What the result of a load amounts to. */
Answer probe_answer(ApiId api, int result);

/* Called from entry.S. */
_Noreturn void probe_main(void);
/* Safe in a signal handler. */
void probe_reply(const void *reply, size_t size);
