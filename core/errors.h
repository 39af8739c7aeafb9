/* The CUDA and HIP error numbers that bear on start-up, with the vendors' names and messages. */
#pragma once

#include "core/machine.h"

typedef struct {
    Vendor vendor;
    int number;
    const char *name;        /* the runtime's */
    const char *driver_name; /* the driver API's, or NULL */
    const char *message;
} GpuError;

extern const GpuError gpu_errors[];
extern const size_t gpu_error_count;

/* NULL for a number that the table does not have. */
const GpuError *error_find(Vendor vendor, int number);
/* Adds: error 209, "no kernel image is available for execution on the device" */
void error_describe(Vendor vendor, int number, Text *into);
/* Whether a load that gives this result has refused the code itself. */
bool error_refuses_code(Vendor vendor, int number);
