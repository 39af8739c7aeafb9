#include "core/hip/visibility.h"

#include <stdlib.h>
#include <string.h>

/* The position among `from` that one entry names, or from->count. */
static size_t resolve(const Machine *all, const Order *from, const char *entry, size_t length)
{
    size_t found = from->count;
    if (length > 4 && strncasecmp(entry, "GPU-", 4) == 0) {
        for (size_t i = 0; i < from->count; i++)
            if (strncasecmp(all->gpus[from->from[i]].uuid, entry, length) == 0) {
                if (found < from->count)
                    return from->count;
                found = i;
            }
        return found;
    }
    const char *end = entry;
    const int index = string_number(&end);
    return index >= 0 && end == entry + length ? smaller((size_t)index, found) : found;
}

/* ROCr trims its entries and stops at a repeated one. HIP does neither. */
static Order apply(const Machine *all, const Order *from, const char *list, bool is_rocr)
{
    if (!list)
        return *from;
    Order order = {0};
    bool taken[GPU_MAX] = {0};
    for (const char *at = list; *at; at += strcspn(at, ","), at += *at == ',') {
        at += is_rocr ? strspn(at, " ") : 0;
        const size_t position = resolve(all, from, at, strcspn(at, is_rocr ? ", " : ","));
        if (position == from->count || (taken[position] && is_rocr))
            break;
        if (!taken[position])
            order.from[order.count++] = from->from[position];
        taken[position] = true;
    }
    return order;
}

Order rocr_select(const Machine *all, const char *list)
{
    const Order every = mask_whole(all->count);
    return apply(all, &every, list, true);
}

Order hip_select(const Machine *all, const Order *rocr, const char *list)
{
    return apply(all, rocr, list, false);
}

const char *hip_list_variable(void)
{
    return getenv("HIP_VISIBLE_DEVICES")   ? "HIP_VISIBLE_DEVICES"
           : getenv(HIP_BORROWED_VARIABLE) ? HIP_BORROWED_VARIABLE
                                           : NULL;
}

void hip_visible(const Machine *all, Machine *visible)
{
    const char *variable = hip_list_variable();
    const Order rocr = rocr_select(all, getenv("ROCR_VISIBLE_DEVICES"));
    const Order hip = hip_select(all, &rocr, variable ? getenv(variable) : NULL);
    visible->count = hip.count;
    for (size_t i = 0; i < hip.count; i++) {
        visible->gpus[i] = all->gpus[hip.from[i]];
        visible->gpus[i].index = (int)i;
    }
}
