#include "core/cuda/pci.h"

/* Exact ids, since the ranges of different chips overlap. Zeros fill the rest of a row. */
static const struct {
    uint16_t number;
    uint16_t devices[159];
} capabilities[] = {
#include "core/cuda/pci_devices.inc"
};

bool cuda_pci_target(unsigned device, SmTarget *target)
{
    if (!device)
        return false;
    EACH (capability, capabilities, COUNT(capabilities))
        EACH (known, capability->devices, COUNT(capability->devices))
            if (*known == device) {
                *target = (SmTarget){capability->number, SM_PLAIN};
                return true;
            }
    return false;
}

unsigned cuda_pci_device(SmTarget target)
{
    EACH (capability, capabilities, COUNT(capabilities))
        if (capability->number == target.number)
            return capability->devices[0];
    return 0;
}
