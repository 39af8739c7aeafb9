#include "core/pci.h"

#include <stdlib.h>

#define DEVICES "/sys/bus/pci/devices"

static bool is_gpu_of(const Root *root, const char *address, Vendor vendor)
{
    enum { CLASS_DISPLAY = 0x03, CLASS_ACCELERATOR = 0x12 };
    if (root_hex(root, DEVICES "/%s/vendor", address) != vendor)
        return false;
    const unsigned long kind = root_hex(root, DEVICES "/%s/class", address) >> 16;
    return kind == CLASS_DISPLAY || kind == CLASS_ACCELERATOR;
}

void pci_list_gpus(const Root *root, Vendor vendor, Folder *addresses)
{
    root_list(root, addresses, DEVICES);
    size_t kept = 0;
    EACH (entry, addresses->entries, addresses->count)
        if (is_gpu_of(root, (*entry)->d_name, vendor))
            addresses->entries[kept++] = *entry;
        else
            free(*entry);
    addresses->count = kept;
}

size_t pci_count_gpus(const Root *root, Vendor vendor)
{
    Folder addresses;
    pci_list_gpus(root, vendor, &addresses);
    const size_t count = addresses.count;
    folder_free(&addresses);
    return count;
}

unsigned pci_device(const Root *root, const char *address)
{
    return (unsigned)root_hex(root, DEVICES "/%s/device", address);
}
