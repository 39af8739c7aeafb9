/* An NVIDIA GPU's compute capability from its PCI device id, without starting the driver. */
#pragma once

#include "core/cuda/tables.h"

/* False for an id that is unknown, or whose chip has no one documented capability. */
bool cuda_pci_target(unsigned device, SmTarget *target);
/* Some id of that capability, or 0. */
unsigned cuda_pci_device(SmTarget target);
