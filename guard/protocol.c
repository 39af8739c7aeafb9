#include "guard/protocol.h"

#include <string.h>

#define TERMINATED(array) (memchr(array, 0, sizeof(array)) != NULL)

static bool is_bool(const void *value)
{
    return *(const unsigned char *)value <= 1;
}

bool listing_is_valid(const Listing *listing, size_t size)
{
    const Machine *machine = &listing->machine;
    if (size < listing_size(0) || machine->count > GPU_MAX ||
        size != listing_size(machine->count) || !TERMINATED(machine->driver.version) ||
        !is_bool(&machine->driver.is_stub))
        return false;
    EACH (gpu, machine->gpus, machine->count)
        if ((unsigned)gpu->api >= API_COUNT || !TERMINATED(gpu->uuid) || !TERMINATED(gpu->name) ||
            !TERMINATED(gpu->target) || !TERMINATED(gpu->real_target) || !TERMINATED(gpu->pci) ||
            !is_bool(&gpu->integrated) || !is_bool(&gpu->shared))
            return false;
    return true;
}
