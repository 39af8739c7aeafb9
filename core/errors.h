/* The CUDA and HIP error numbers that bear on start-up, with the vendors' names and messages. */
#pragma once

#include "core/machine.h"

typedef struct {
    ApiId api;
    int number;
    /* Pointers here would each cost a relocation in every process that has the shim. */
    char name[48];        /* the runtime's */
    char driver_name[56]; /* the driver API's, or empty */
    char message[72];
} GpuError;

extern const GpuError gpu_errors[];
extern const size_t gpu_error_count;

/* NULL for a number that the table does not have. */
const GpuError *error_find(ApiId api, int number);
/* Adds: error 209, "no kernel image is available for execution on the device" */
void error_describe(ApiId api, int number, Text *into);
/* Whether a load that gives this result has refused the code itself. */
bool error_refuses_code(ApiId api, int number);
