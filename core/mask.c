#include "core/mask.h"

#include <string.h>

bool mask_split(const char *value, Mask *mask)
{
    mask->count = 0;
    while (*value) {
        const size_t length = strcspn(value, ",");
        if (length >= ENTRY_MAX || mask->count == GPU_MAX)
            return false;
        string_copy(mask->entries[mask->count++], length + 1, value);
        value += length + (value[length] == ',');
    }
    return true;
}

bool mask_of(const char *value, size_t count, Mask *mask)
{
    if (count > GPU_MAX || (value && (!mask_split(value, mask) || mask->count < count)))
        return false;
    for (size_t i = 0; !value && i < count; i++)
        STRING_FORMAT(mask->entries[i], "%zu", i);
    mask->count = count;
    return true;
}

Order mask_whole(size_t count)
{
    return mask_order((const bool[GPU_MAX]){0}, count);
}

Order mask_order(const bool *hidden, size_t count)
{
    Order order = {0};
    for (size_t at = 0; at < count; at++) {
        if (!hidden[at]) {
            order.from[order.count++] = (uint8_t)at;
            continue;
        }
        while (count > at + 1 && hidden[count - 1])
            count--;
        if (--count > at)
            order.from[order.count++] = (uint8_t)count;
    }
    return order;
}

static bool is_uuid(const char *entry)
{
    return string_starts(entry + strspn(entry, " "), "GPU-");
}

void mask_respell(Mask *mask, const Order *order, size_t at, const char *uuid)
{
    char *entry = mask->entries[order->from[at]];
    if (at && is_uuid(mask->entries[order->from[at - 1]]) && !is_uuid(entry))
        string_copy(entry, ENTRY_MAX, uuid);
}

void mask_write(const Mask *mask, const Order *order, Text *into)
{
    for (size_t i = 0; i < order->count; i++)
        text_add(into, "%s%s", i ? "," : "", mask->entries[order->from[i]]);
    if (!order->count)
        text_add(into, "-1");
}

bool mask_assign(const char *variable, const Mask *mask, const Order *order, Text *into)
{
    text_add(into, "%s=", variable);
    mask_write(mask, order, into);
    return !into->failed;
}

const Gpu *choice_gpu_at(const Choice *choice, size_t at)
{
    const size_t from = choice->order.from[at];
    return choice->redirected[from] ? &choice->substitutes[from] : &choice->visible->gpus[from];
}
