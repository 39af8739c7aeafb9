/* HIP's side of the shim, and the hooks that need no more than a line. */
#include "shim/hip/hip.h"
#include "shim/hooks/compile.h"
#include "shim/hooks/lookup.h"
#include "shim/hooks/start.h"
#include "shim/signal/outcome.h"

#define HOOKED_API API_HIP
#define LAUNCH_IS_ROUTINE(function) (!outcome_is_watched && visible_machine(API_HIP))
#include "shim/hooks/wrappers.h"

HIP_CALLS(HOOK_WRAPPERS)
HOOK_VERSION(hiprtcCompileProgram, 4, "hip_4.2")

static void *wrapper(size_t call, size_t slot)
{
    switch (call) {
        HIP_CALLS(HOOK_CASE)
    default:
        return NULL;
    }
}

/* It initialises HIP, as the caller is about to. */
static const Gpu *current_gpu(const Site *site)
{
    HipResult (*get_device)(int *) =
        lookup_beside(site->real, hip_api.driver_library, "hipGetDevice");
    int device = -1;
    return get_device && get_device(&device) == HIP_OK ? visible_gpu(API_HIP, device) : NULL;
}

const ShimApi hip_shim = {.wrapper = wrapper, .current_gpu = current_gpu};

int hook_hipMalloc(const Site *site, void **memory, size_t size)
{
    return call_allocated(site, size, REAL(hipMalloc, site)(memory, size));
}

int hook_hiprtcCompileProgram(const Site *site, void *program, int count,
                              const char *const *options)
{
    const char *target = compile_target(count, options);
    Step step = compile_begin(site, target);
    return compile_end(&step, target, REAL(hiprtcCompileProgram, site)(program, count, options),
                       (Numbers){0});
}
