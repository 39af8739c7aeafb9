/* Allocations and contexts. They are frequent, so only failures are traced, after the fact. */
#include "shim/call.h"
#include "shim/cuda.h"
#include "shim/host.h"
#include "shim/lookup.h"
#include "shim/trace.h"

enum { FAILURES_TRACED = 32 };

static atomic_int failures;
static _Atomic size_t failed_size; /* of the last failure, until as much has been allocated */

static void trace_outcome(const Site *site, size_t size, int result)
{
    const Intrusion intrusion = host_enter();
    /* Any HIP call would clear the error that hipGetLastError is about to give the program. */
    const bool nvidia = hook_api(site->hook) == API_CUDA;
    const Gpu *gpu = nvidia && size ? cuda_current_gpu(site) : NULL;
    Text event = call_event(site);
    if (gpu)
        event_number(&event, "gpu", gpu->index);
    event_write(&event);

    Call call = call_start(site);
    CuResult (*get_info)(size_t *, size_t *) =
        gpu && result ? lookup_beside(site->real, "cuMemGetInfo_v2") : NULL;
    size_t available = 0;
    size_t total = 0;
    event = call_leave(&call, result);
    event_number(&event, "size", (int64_t)smaller(size, INT64_MAX));
    if (get_info && get_info(&available, &total) == CU_OK)
        event_number(&event, "memory_free", (int64_t)available);
    event_write(&event);
    host_leave(intrusion);
}

/* A program that frees its caches and tries again has not run out, so that success is traced too.
 */
static int note(const Site *site, size_t size, int result)
{
    const size_t pending = failed_size;
    if (result ? failures++ < FAILURES_TRACED : pending && size >= pending / 2) {
        failed_size = result ? size : 0;
        trace_outcome(site, size, result);
    }
    return result;
}

int hook_cuMemAlloc_v2(const Site *site, void **memory, size_t size)
{
    return note(site, size, REAL(cuMemAlloc_v2, site)(memory, size));
}

int hook_hipMalloc(const Site *site, void **memory, size_t size)
{
    return hook_cuMemAlloc_v2(site, memory, size);
}

int hook_cuMemAllocManaged(const Site *site, void **memory, size_t size, unsigned flags)
{
    return note(site, size, REAL(cuMemAllocManaged, site)(memory, size, flags));
}

int hook_cuMemCreate(const Site *site, uint64_t *handle, size_t size, const void *properties,
                     uint64_t flags)
{
    return note(site, size, REAL(cuMemCreate, site)(handle, size, properties, flags));
}

int hook_cuDevicePrimaryCtxRetain(const Site *site, CuContext *context, CuDevice device)
{
    return note(site, 0, REAL(cuDevicePrimaryCtxRetain, site)(context, device));
}
