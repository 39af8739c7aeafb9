#include "shim/hooks/call.h"
#include "shim/host/host.h"
#include "shim/signal/outcome.h"

enum { FAILURES_TRACED = 32 };

static atomic_int failures;
static _Atomic size_t failed_size; /* of the last failure, until as much has been allocated */

static void trace_outcome(const Site *site, size_t size, int result)
{
    const Intrusion intrusion = host_enter();
    const ShimApi *api = shim_api(site->call->api);
    const Gpu *gpu = api->free_memory && size ? api->current_gpu(site) : NULL;
    call_trace_enter(site, (EnterEvent){.gpu = {gpu != NULL, gpu ? gpu->index : 0}});
    call_trace_leave(
        &(Call){.call = site->call},
        (LeaveEvent){.result = result,
                     .size = KNOWN(smaller(size, INT64_MAX)),
                     .memory_free = gpu && result ? api->free_memory(site) : (Optional){0}});
    host_leave(intrusion);
}

/* A program that frees its caches and tries again has not run out, so that success is traced too.
 * Past the limit, a failure is still traced when the last word in the trace is a success. */
int call_allocated(const Site *site, size_t size, int result)
{
    const size_t pending = failed_size;
    if (result ? failures++ < FAILURES_TRACED || (size && !pending)
               : pending && size >= pending / 2) {
        failed_size = result ? size : 0;
        trace_outcome(site, size, result);
    }
    if (!result && size && outcome_is_watched)
        outcome_worked(site->call->api, NULL);
    return result;
}
