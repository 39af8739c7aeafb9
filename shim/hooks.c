#include "shim/hooks.h"

#include "shim/host.h"
#include "shim/lookup.h"
#include "shim/modules.h"
#include "shim/units.h"

#include <stdatomic.h>

/* One name can have several real functions: another preload's, or a second driver's. Each needs
 * a wrapper of its own. */
enum { SLOT_COUNT = 4 };
static void *_Atomic slots[HOOK_COUNT][SLOT_COUNT];

static THREAD_LOCAL unsigned active_families;
static THREAD_LOCAL const char *active_call;

#define CALLER __builtin_return_address(0)

#define ENTER(name, family, parameters, arguments)                                        \
    __attribute__((noinline)) static int enter_##name(void *real,                         \
                                                      const void *caller MORE parameters) \
    {                                                                                     \
        const Site site = {HOOK_##name, real, caller};                                    \
        const char *outer = active_call;                                                  \
        if ((active_families & 1U << (family)) || !host_is_watched())                     \
            return REAL(name, &site) arguments;                                           \
        active_families |= 1U << (family);                                                \
        active_call = hook_name(HOOK_##name);                                             \
        const int outcome = hook_##name(&site MORE arguments);                            \
        active_call = outer;                                                              \
        active_families &= ~(1U << (family));                                             \
        return outcome;                                                                   \
    }

#define SLOT(name, slot, is_routine, parameters, arguments)                                 \
    static int name##_##slot OWN parameters                                                 \
    {                                                                                       \
        name##_Function *real = slots[HOOK_##name][slot];                                   \
        return __builtin_expect(is_routine, 1) ? real arguments                             \
                                               : enter_##name(real, CALLER MORE arguments); \
    }

#define WRAPPERS(name, family, is_routine, parameters, arguments) \
    ENTER(name, family, parameters, arguments)                    \
    SLOT(name, 0, is_routine, parameters, arguments)              \
    SLOT(name, 1, is_routine, parameters, arguments)              \
    SLOT(name, 2, is_routine, parameters, arguments)              \
    SLOT(name, 3, is_routine, parameters, arguments)

#define X(name, version, family, parameters, arguments) \
    WRAPPERS(name, family, !unit_find(HANDLE_UNLAUNCHED, function), parameters, arguments)
LAUNCHES(X)
#undef X

#define X(name, version, family, parameters, arguments)                         \
    WRAPPERS(name, family, false, parameters, arguments)                        \
    EXPORT int direct_##name OWN parameters;                                    \
    EXPORT int direct_##name OWN parameters                                     \
    {                                                                           \
        void *real = lookup_real(HOOK_##name, CALLER);                          \
        return real ? enter_##name(real, CALLER MORE arguments) : CU_NOT_FOUND; \
    }                                                                           \
    __asm__(".symver direct_" #name ", " #name "@" version);
HOOKS(X)
#undef X

#define X(name, tag, version)                                                             \
    EXPORT name##_Function direct_##name##_##tag __attribute__((alias("direct_" #name))); \
    __asm__(".symver direct_" #name "_" #tag ", " #name "@" version);
MORE_VERSIONS(X)
#undef X

const char *hook_in_progress(void)
{
    return active_call;
}

/* An array in place of a pointer: each pointer is a relocation in every process. */
static const char names[HOOK_COUNT][32] = {
#define X(name, version, family, parameters, arguments) #name,
    ALL_HOOKS(X)
#undef X
};

const char *hook_name(Hook hook)
{
    return names[hook];
}

ApiId hook_api(Hook hook)
{
    return names[hook][0] == 'h' ? API_HIP : API_CUDA;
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
        ALL_HOOKS(X)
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
