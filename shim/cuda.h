/* What the shim knows of NVIDIA's driver in this process. */
#pragma once

#include "guard/cuda_query.h"
#include "shim/hooks.h"

/* The driver behind a hooked function. Nothing is kept open, so the host can still unload it. */
typedef struct {
    void *handle;
    Cuda cuda;
    Text path;
    Driver driver;
} CudaDriver;

/* These wait for the dynamic loader, so hold no lock. */
bool cuda_driver_open(const Site *site, CudaDriver *driver);
void cuda_driver_close(CudaDriver *driver);

/* Traces the driver and the calling runtime when they are first met. That can be all there is to
 * see: a runtime that finds the driver too old never calls cuInit. */
void cuda_contact(const Site *site);

/* The GPUs as the program sees them, with the numbers that they have in the trace.
 * NULL until cuInit has succeeded. */
const Machine *cuda_visible(void);
/* The GPU of this thread's context, or NULL. */
const Gpu *cuda_current_gpu(const Site *site);
