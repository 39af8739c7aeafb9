/* What the facts say of a HIP that did not start. Under WSL there is no kernel driver to examine.
 */
#pragma once

#include "analyzer/engine/evidence/process.h"

bool hip_has_kernel_driver(const Incident *incident);
bool hip_lacks_hardware(const Incident *incident);
/* Whether the kernel lists a GPU. */
bool hip_kernel_has_gpus(const Incident *incident);
bool hip_init_failed(const Incident *incident);
