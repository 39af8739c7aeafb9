/* Reads a Machine from NVIDIA's driver, in the probe or in a host that has initialised it. */
#pragma once

#include "core/cuda/types.h"
#include "core/machine.h"

/* A member is NULL when the driver lacks that function. */
typedef struct {
#define X(name, parameters) CuResult(*name) parameters;
    CUDA_QUERIES(X)
#undef X
} Cuda;

/* As dlsym, which is one. */
typedef void *Finder(void *library, const char *name);
/* For a library that is a Module. */
Finder cuda_find_in_module;

/* False when a function that every driver has is missing. */
bool cuda_bind(Finder *find, void *library, Cuda *cuda);
/* Needs no cuInit. `path` is the library's real path, whose name has the full version. */
void cuda_read_driver(const Cuda *cuda, const char *path, Driver *driver);
bool cuda_read_gpus(const Cuda *cuda, Machine *machine);
/* Adds what only NVML can tell without a context: free memory, and a missing driver version. */
void nvml_complete(Finder *find, void *library, Machine *machine);
void nvml_load_and_complete(Machine *machine);
