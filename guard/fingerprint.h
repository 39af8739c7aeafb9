/* A number that changes with everything, but the device list, that could change a driver's answer.
 */
#pragma once

#include "core/machine.h"

/* 0 when it cannot be told, and then nothing may be cached. */
uint64_t fingerprint_machine(ApiId api, const char *driver, const char *companion);
