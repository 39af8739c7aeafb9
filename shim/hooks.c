#include "shim/hooks.h"

#include "shim/host.h"
#include "shim/lookup.h"
#include "shim/modules.h"

#include <stdatomic.h>

/* One name can have several real functions: another preload's, or a second driver's. Each needs
 * a wrapper of its own. */
enum { SLOT_COUNT = 4 };
static void *_Atomic slots[HOOK_COUNT][SLOT_COUNT];

static THREAD_LOCAL unsigned active_families;

#define CALLER __builtin_return_address(0)

#define SLOT(name, slot, parameters, arguments)                               \
    static int name##_##slot OWN parameters                                   \
    {                                                                         \
        return enter_##name(slots[HOOK_##name][slot], CALLER MORE arguments); \
    }

#define X(name, version, family, parameters, arguments)                                   \
    __attribute__((noinline)) static int enter_##name(void *real,                         \
                                                      const void *caller MORE parameters) \
    {                                                                                     \
        const Site site = {HOOK_##name, real, caller};                                    \
        if ((active_families & 1U << (family)) || !host_is_watched())                     \
            return REAL(name, &site) arguments;                                           \
        active_families |= 1U << (family);                                                \
        const int outcome = hook_##name(&site MORE arguments);                            \
        active_families &= ~(1U << (family));                                             \
        return outcome;                                                                   \
    }                                                                                     \
    SLOT(name, 0, parameters, arguments)                                                  \
    SLOT(name, 1, parameters, arguments)                                                  \
    SLOT(name, 2, parameters, arguments)                                                  \
    SLOT(name, 3, parameters, arguments)                                                  \
    EXPORT int direct_##name OWN parameters;                                              \
    EXPORT int direct_##name OWN parameters                                               \
    {                                                                                     \
        void *real = lookup_real(HOOK_##name, CALLER);                                    \
        return real ? enter_##name(real, CALLER MORE arguments) : CU_NOT_FOUND;           \
    }                                                                                     \
    __asm__(".symver direct_" #name ", " #name "@" version);
HOOKS(X)
#undef X

/* An array in place of a pointer: each pointer is a relocation in every process. */
static const char names[HOOK_COUNT][32] = {
#define X(name, version, family, parameters, arguments) #name,
    HOOKS(X)
#undef X
};

const char *hook_name(Hook hook)
{
    return names[hook];
}

Vendor hook_vendor(Hook hook)
{
    return names[hook][0] == 'h' ? VENDOR_AMD : VENDOR_NVIDIA;
}

Hook hook_find(const char *name)
{
    for (Hook hook = 0; hook < HOOK_COUNT; hook++)
        for (size_t i = 0; name[i] == names[hook][i]; i++)
            if (!name[i])
                return hook;
    return HOOK_COUNT;
}

static void *wrapper_of(Hook hook, int slot)
{
    switch (hook) {
#define X(name, version, family, parameters, arguments) \
    case HOOK_##name:                                   \
        return slot == 0 ? name##_0 : slot == 1 ? name##_1 : slot == 2 ? name##_2 : name##_3;
        HOOKS(X)
#undef X
    default:
        return NULL;
    }
}

void *hook_wrap(Hook hook, void *real)
{
    for (int slot = 0; real && !module_is_shim(real) && slot < SLOT_COUNT; slot++) {
        void *held = NULL;
        if (atomic_compare_exchange_strong(&slots[hook][slot], &held, real) || held == real)
            return wrapper_of(hook, slot);
    }
    return real;
}
