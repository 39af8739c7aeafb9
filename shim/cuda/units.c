#include "shim/cuda/units.h"

#include <stdlib.h>

enum { UNIT_MAX = 512 };

HandleSlot handle_slots[HANDLE_SLOTS + HANDLE_PROBES];
atomic_uint unit_count;

Unit *unit_create(Code *code, Text *origin, Owner owner)
{
    static Unit *_Atomic all[UNIT_MAX] __attribute__((used)); /* keeps them reachable */
    const unsigned id = unit_count < UNIT_MAX ? unit_count++ : UNIT_MAX;
    Unit *unit = id < UNIT_MAX ? calloc(1, sizeof *unit) : NULL;
    if (!unit)
        return NULL;
    all[id] = unit;
    unit->id = id + 1;
    unit->code = *code;
    unit->origin = *origin;
    unit->owner = owner;
    *code = (Code){0};
    *origin = (Text){0};
    return unit;
}

void unit_bind(HandleKind kind, const void *handle, Unit *unit)
{
    const uintptr_t key = handle_key(kind, handle);
    HandleSlot *slot = handle_home(key);
    for (int i = 0; unit_count && handle && i < HANDLE_PROBES; i++) {
        uintptr_t held = slot[i].key;
        if (!held && !unit)
            return;
        if (held == key ||
            (!held && (atomic_compare_exchange_strong(&slot[i].key, &held, key) || held == key))) {
            slot[i].unit = unit;
            return;
        }
    }
}
