/* CUDA_VISIBLE_DEVICES, as NVIDIA documents it and PyTorch's tests record it. */
#include "sim/cuda/driver.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const SimGpu *gpus[GPU_MAX];
    size_t count;
} Installed;

static int by_bus(const void *a, const void *b)
{
    return (*(const SimGpu *const *)a)->bus - (*(const SimGpu *const *)b)->bus;
}

static const SimGpu *by_uuid(const Installed *all, const char *entry, size_t length)
{
    const SimGpu *found = NULL;
    for (size_t i = 0; i < all->count; i++)
        if (strncasecmp(all->gpus[i]->gpu.uuid + 3, entry + 3, length - 3) == 0) {
            if (found)
                return NULL;
            found = all->gpus[i];
        }
    return found;
}

static const SimGpu *by_index(const Installed *all, const char *entry)
{
    char *end = NULL;
    const long index = strtol(entry, &end, 10);
    return end != entry && index >= 0 && (size_t)index < all->count ? all->gpus[index] : NULL;
}

size_t sim_apply_mask(const Description *machine, const SimGpu *visible[static GPU_MAX])
{
    Installed all = {0};
    EACH (sim, machine->gpus, machine->count)
        if (sim->gpu.api == API_CUDA)
            all.gpus[all.count++] = sim;
    if (string_equal(getenv("CUDA_DEVICE_ORDER"), "PCI_BUS_ID"))
        qsort(all.gpus, all.count, sizeof(void *), by_bus);

    const char *entry = getenv("CUDA_VISIBLE_DEVICES");
    if (!entry) {
        memcpy(visible, all.gpus, sizeof all.gpus);
        return all.count;
    }
    size_t count = 0;
    for (bool uuids = false; *(entry += strspn(entry, " "));) {
        const size_t length = strcspn(entry, ",");
        const bool is_uuid = string_starts(entry, "GPU-") || string_starts(entry, "MIG-");
        const SimGpu *gpu = is_uuid ? by_uuid(&all, entry, length)
                            : uuids ? NULL
                                    : by_index(&all, entry);
        if (!gpu)
            break;
        for (size_t i = 0; i < count; i++)
            if (visible[i] == gpu)
                return 0;
        visible[count++] = gpu;
        uuids |= is_uuid;
        entry += length + (entry[length] == ',');
    }
    return count;
}
