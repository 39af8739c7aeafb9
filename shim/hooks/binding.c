#include "shim/hooks/binding.h"

#include "shim/hooks/lookup.h"
#include "shim/host/host.h"
#include "shim/signal/symbols.h"
#include "shim/signal/thread.h"

/* Who defines one name, among the modules after the shim. Used only inside a walk. */
typedef struct {
    Generation generation;
    size_t modules_seen;
    void *first;
    unsigned count;
    bool first_is_global; /* it was loaded ahead of libc, and so at the start */
    bool past_shim, past_libc;
} Definers;

typedef struct {
    const ApiCall *call;
    Definers *definers;
    size_t position;
    void *found; /* when that is beyond doubt */
    bool in_doubt;
} Census;

static atomic_uint epoch = 1;

void bindings_expire(void)
{
    epoch++;
}

static void count_module(Definers *definers, const Module *module, const char *name)
{
    if (!definers->past_shim)
        definers->past_shim = module_is_shim((const void *)module_start(module));
    else if (module_definition(module, name) && definers->count++ == 0) {
        definers->first = module_function(module, name);
        definers->first_is_global = !definers->past_libc;
    }
    definers->past_libc |= library_is_among("libc", path_name(module->name));
}

/* Modules are added at the end of the list, so only those are new until one is unloaded. */
static bool take_census(void *context, const Module *module, Generation generation)
{
    Census *census = context;
    Definers *definers = census->definers;
    const size_t position = census->position++;
    const bool unloaded = generation.unloads != definers->generation.unloads;
    const bool current =
        position == 0 && !unloaded && generation.loads == definers->generation.loads;
    if (position == 0 && unloaded)
        *definers = (Definers){0};
    definers->generation = generation;
    if (!current && position >= definers->modules_seen) {
        count_module(definers, module, census->call->name);
        definers->modules_seen++;
    }
    census->found = definers->first;
    census->in_doubt = definers->count &&
                       (!definers->first || (definers->count > 1 && !definers->first_is_global));
    return current;
}

static Census census_of(ApiId api, size_t call)
{
    static Definers all[API_COUNT][API_CALLS_MAX];
    Census census = {.call = &api_of(api)->calls[call], .definers = &all[api][call]};
    modules_walk(take_census, &census);
    return census;
}

typedef struct {
    uintptr_t start, size; /* of the calling module */
    void *real;
    uint32_t epoch;
    uint16_t api, call;
} Binding;

enum { BINDINGS_KEPT = 8 };
static THREAD_LOCAL Binding bindings[BINDINGS_KEPT];

__attribute__((noinline)) static void *bind(ApiId api, size_t call, const void *caller)
{
    static THREAD_LOCAL unsigned next;
    const Intrusion intrusion = host_enter();
    const unsigned began = epoch;
    const Census census = census_of(api, call);
    void *real = census.in_doubt ? lookup_for(census.call->name, caller) : census.found;
    Module module;
    const bool in_module = module_at(caller, &module);
    const uintptr_t start = in_module ? module_start(&module) : (uintptr_t)caller;
    const uintptr_t size = in_module ? module_end(&module) - start : 1;
    if (real)
        bindings[next++ % BINDINGS_KEPT] =
            (Binding){start, size, real, began, (uint16_t)api, (uint16_t)call};
    host_leave(intrusion);
    return real;
}

void *binding_recent(ApiId api, size_t call, const void *caller)
{
    const unsigned now = atomic_load_explicit(&epoch, memory_order_relaxed);
    for (size_t i = 0; i < BINDINGS_KEPT; i++)
        if ((uintptr_t)caller - bindings[i].start < bindings[i].size && bindings[i].epoch == now &&
            bindings[i].call == call && bindings[i].api == api)
            return bindings[i].real;
    return bind(api, call, caller);
}

void *binding_now(ApiId api, size_t call, const void *caller)
{
    static _Atomic uint64_t unloads_seen;
    host_prepare();
    const uint64_t unloads = modules_generation().unloads;
    if (unloads != unloads_seen) {
        bindings_expire();
        unloads_seen = unloads;
    }
    return binding_recent(api, call, caller);
}
