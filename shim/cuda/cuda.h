/* What the shim knows of NVIDIA's driver in this process. */
#pragma once

#include "core/cuda/calls.h"
#include "shim/cuda/query.h"
#include "shim/hooks/hook.h"

typedef enum { CUDA_CALLS(HOOK_INDEX) CUDA_HOOK_COUNT } CudaHook;
CUDA_CALLS(HOOK_PROTOTYPE)

/* The driver behind a hooked function. It is not kept open, so the host can still unload it.
 * False when it lacks a function that every driver has. The caller frees `path`. */
bool cuda_driver_read(const Site *site, Cuda *cuda, Text *path, Driver *driver);

/* Traces the driver and the calling runtime when they are first met. That can be all there is to
 * see: a runtime that finds the driver too old never calls cuInit. */
void cuda_contact(const Site *site);
/* Records the host, and says what the error means where that is plain. */
void cuda_announce_failure(int result);
