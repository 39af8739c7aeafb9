#include "core/hip/lists.h"

#include "core/api.h"
#include "core/hip/topology.h"
#include "core/hip/visibility.h"

#include <stdlib.h>

static const char own_variable[] = "HIP_VISIBLE_DEVICES";

/* The position of the one GPU at this address among `order`, or order->count. */
static size_t locate(const Machine *all, const Order *order, const char *pci)
{
    size_t found = order->count;
    for (size_t i = 0; i < order->count; i++)
        if (string_equal(all->gpus[order->from[i]].pci, pci)) {
            if (found < order->count)
                return order->count;
            found = i;
        }
    return found;
}

/* The runtime says which GPUs it shows and as what target. The topology adds the rest. */
bool hip_complete(Installed *installed, Machine *listed)
{
    if (installed->opaque && !installed->machine.count)
        machine_copy(listed, &installed->machine);
    const Machine *all = &installed->machine;
    const Order every = rocr_select(all, NULL);
    EACH (shown, listed->gpus, listed->count) {
        const size_t at = locate(all, &every, shown->pci);
        if (at == every.count)
            return false;
        Gpu gpu = all->gpus[at];
        gpu.index = shown->index;
        STRING_SET(gpu.target, shown->target);
        *shown = gpu;
    }
    return true;
}

static Order rocr_selection(const Machine *all)
{
    return rocr_select(all, getenv(hip_api.device_variable));
}

/* Copies between ROCr's whole list and the entries of the GPUs that HIP shows. */
static bool match_entries(const Machine *all, Choice *choice, Mask *rocr, bool into_rocr)
{
    const Order selected = rocr_selection(all);
    if (!mask_of(getenv(hip_api.device_variable), selected.count, rocr))
        return false;
    choice->entries.count = choice->visible->count;
    for (size_t i = 0; i < choice->visible->count; i++) {
        const size_t place = locate(all, &selected, choice->visible->gpus[i].pci);
        if (place == selected.count)
            return false;
        if (into_rocr)
            STRING_SET(rocr->entries[place], choice->entries.entries[i]);
        else
            STRING_SET(choice->entries.entries[i], rocr->entries[place]);
    }
    return true;
}

bool hip_spell(const Machine *installed, Choice *choice)
{
    Mask *rocr = malloc(sizeof *rocr);
    const bool spelled = rocr && match_entries(installed, choice, rocr, false);
    free(rocr);
    return spelled;
}

/* HIP skips an entry that it has met before. It copies a quoted list, which puts it out of reach.
 */
static bool read_hip_list(const char *value, size_t count, Mask *mask)
{
    if (*value == '"' || !mask_split(value, mask))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < mask->count; i++) {
        bool repeated = false;
        for (size_t j = 0; j < kept; j++)
            repeated |= string_equal(mask->entries[j], mask->entries[i]);
        if (!repeated)
            memmove(mask->entries[kept++], mask->entries[i], ENTRY_MAX);
    }
    return kept >= count;
}

/* A substitute takes the place of its GPU in ROCr's list, which keeps its length. */
static bool write_substitutes(const Machine *installed, Choice *choice, Mask *mask)
{
    if (!memchr(choice->redirected, true, choice->visible->count))
        return true;
    if (!match_entries(installed, choice, mask, true))
        return false;
    const Order whole = mask_whole(mask->count);
    return mask_assign(hip_api.device_variable, mask, &whole, &choice->assignments[ASSIGN_DEVICES]);
}

static bool write_ordinals(const char *variable, Choice *choice, Mask *mask)
{
    const char *value = getenv(variable);
    Text *assignment = &choice->assignments[ASSIGN_ORDINALS];
    /* Only in place may it be the variable that NVIDIA's GPUs obey too. */
    const bool in_place = choice->applies && !choice->before_start;
    if (!value || !read_hip_list(value, choice->visible->count, mask) ||
        !mask_assign(in_place ? variable : own_variable, mask, &choice->order, assignment))
        return false;
    /* "-1" may not fit over the old value. Any invalid entry shows none. */
    if (in_place && !choice->order.count && strlen(value) == 1)
        assignment->data[--assignment->length] = '\0';
    return true;
}

bool hip_write_lists(const Machine *installed, Choice *choice)
{
    const char *variable = hip_list_variable();
    if (!variable)
        return mask_assign(hip_api.device_variable, &choice->entries, &choice->order,
                           &choice->assignments[ASSIGN_DEVICES]);
    Mask *mask = malloc(sizeof *mask);
    const bool written = mask && write_substitutes(installed, choice, mask) &&
                         write_ordinals(variable, choice, mask);
    free(mask);
    return written;
}

/* HIP obeys CUDA_VISIBLE_DEVICES unless it has a list of its own, so it gets one that changes
 * nothing. */
void hip_shield(const Root *root, const char *variable)
{
    if (!string_equal(variable, HIP_BORROWED_VARIABLE) || getenv(own_variable))
        return;
    Installed *installed = calloc(1, sizeof *installed);
    if (installed && topology_read(root, 0, installed) && installed->machine.count) {
        const char *borrowed = getenv(variable);
        Text all = {0};
        for (size_t i = 0, count = rocr_selection(&installed->machine).count; i < count; i++)
            text_add(&all, "%s%zu", i ? "," : "", i);
        setenv(own_variable, borrowed ? borrowed : text_string(&all), 1);
        text_free(&all);
    }
    free(installed);
}
