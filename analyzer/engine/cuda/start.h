/* What the facts say of a CUDA that did not start. */
#pragma once

#include "analyzer/engine/evidence/process.h"

/* The libcuda that was loaded, or "". */
const char *cuda_driver_path(const Incident *incident);
bool cuda_lacks_hardware(const Incident *incident);
bool cuda_driver_is_unknown(const Incident *incident);
/* Whether the driver is known to be new enough for the runtime. */
bool cuda_driver_suits_runtime(const Incident *incident);
