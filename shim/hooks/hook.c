#include "shim/hooks/wrappers.h"

#include "shim/host/host.h"
#include "shim/signal/modules.h"
#include "shim/signal/thread.h"

void *_Atomic hook_slots[API_COUNT][API_CALLS_MAX][SLOT_COUNT];

static THREAD_LOCAL unsigned active_roles;

const ShimApi *shim_api(ApiId api)
{
    static const ShimApi *const apis[API_COUNT] = {
#define X(name, folder) &folder##_shim,
        APIS(X)
#undef X
    };
    return apis[api];
}

size_t hook_index(const ApiCall *call)
{
    return (size_t)(call - api_of(call->api)->calls);
}

/* One API may be built on another, as ZLUDA is on HIP, and then starts it. */
static unsigned role_bit(const ApiCall *call)
{
    return 1U << (call->role == CALL_START ? (unsigned)CALL_ROLE_COUNT + call->api : call->role);
}

bool hook_enter(const ApiCall *call, Nesting *nesting)
{
    if (call->role == CALL_START)
        bindings_expire();
    if (active_roles & role_bit(call) || !host_is_watched())
        return false;
    *nesting = (Nesting){call_in_progress, active_roles};
    active_roles |= role_bit(call);
    call_in_progress = call;
    return true;
}

void hook_leave(const Nesting *nesting)
{
    call_in_progress = nesting->outer;
    active_roles = nesting->roles;
}

void *hook_wrap(const ApiCall *call, void *real)
{
    const size_t index = hook_index(call);
    for (size_t slot = 0; real && !module_is_shim(real) && slot < SLOT_COUNT; slot++) {
        void *held = NULL;
        if (atomic_compare_exchange_strong(&hook_slots[call->api][index][slot], &held, real) ||
            held == real)
            return shim_api(call->api)->wrapper(index, slot);
    }
    return real;
}
