/* Loaded modules and libraries whose first use is still worth watching.
 *
 * Under lazy loading the driver compiles or refuses code at its first use, not at its load. Code
 * that is native on every GPU is not kept here, so a healthy program pays one comparison. */
#pragma once

#include "shim/hooks/step.h"

#include <stdatomic.h>

/* Never freed, since another thread may be using it. Their number is bounded. */
typedef struct {
    unsigned id;
    Code code;
    Text origin;
    Owner owner;
    _Atomic uint32_t seen[GPU_MAX]; /* per GPU, a bit for each kind of call that has been traced */
} Unit;

typedef enum { HANDLE_MODULE, HANDLE_LIBRARY, HANDLE_KERNEL, HANDLE_UNLAUNCHED } HandleKind;

/* Takes over the code and the origin. NULL, and they stay the caller's, when there is no room. */
Unit *unit_create(Code *code, Text *origin, Owner owner);
/* `unit` may be NULL, for a handle that is reused or needs no more watching. */
void unit_bind(HandleKind kind, const void *handle, Unit *unit);

enum { HANDLE_SLOTS = 8192, HANDLE_PROBES = 4 };
typedef struct {
    _Atomic uintptr_t key;
    Unit *_Atomic unit;
} HandleSlot;
extern HandleSlot handle_slots[HANDLE_SLOTS + HANDLE_PROBES];
/* Until there is one, the slots are empty, and their pages are left untouched. */
extern atomic_uint unit_count;

static inline uintptr_t handle_key(HandleKind kind, const void *handle)
{
    return (uintptr_t)handle << 2 | kind;
}

static inline HandleSlot *handle_home(uintptr_t key)
{
    return &handle_slots[(key * 0x9E3779B97F4A7C15ULL >> 32) % HANDLE_SLOTS];
}

/* Inline, since every kernel launch asks. */
static inline Unit *unit_find(HandleKind kind, const void *handle)
{
    const uintptr_t key = handle_key(kind, handle);
    HandleSlot *slot = handle_home(key);
    for (int i = 0; unit_count && i < HANDLE_PROBES && slot[i].key; i++)
        if (slot[i].key == key)
            return slot[i].unit;
    return NULL;
}
