/* The error numbers that bear on start-up, with the vendors' names and messages. */
#pragma once

#include "core/api.h"

/* NULL for a number that the API's table does not have. */
const GpuError *error_find(ApiId api, int number);
/* Adds: error 209, "no kernel image is available for execution on the device" */
void error_describe(ApiId api, int number, Text *into);
/* Whether a load that gives this result has refused the code itself. */
bool error_refuses_code(ApiId api, int number);
