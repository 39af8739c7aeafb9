/* CUDA's side of the shim, and the hooks that need no more than a line. */
#include "core/cuda/formats.h"
#include "shim/cuda/cuda.h"
#include "shim/cuda/jit_cache.h"
#include "shim/cuda/units.h"
#include "shim/hooks/compile.h"
#include "shim/hooks/lookup.h"
#include "shim/hooks/start.h"
#include "shim/signal/outcome.h"

#include <stdlib.h>

#define HOOKED_API API_CUDA
#define LAUNCH_IS_ROUTINE(function) (!outcome_is_watched && !unit_find(HANDLE_UNLAUNCHED, function))
#include "shim/hooks/wrappers.h"

CUDA_CALLS(HOOK_WRAPPERS)
HOOK_VERSION(nvrtcCompileProgram, 11, "libnvrtc.so.11.2")
HOOK_VERSION(nvrtcCompileProgram, 12, "libnvrtc.so.12")
HOOK_VERSION(nvrtcCompileProgram, 13, "libnvrtc.so.13")

static void *wrapper(size_t call, size_t slot)
{
    switch (call) {
        CUDA_CALLS(HOOK_CASE)
    default:
        return NULL;
    }
}

static const Gpu *current_gpu(const Site *site)
{
    CuResult (*get_device)(CuDevice *) =
        visible_machine(API_CUDA)
            ? lookup_beside(site->real, cuda_api.driver_library, "cuCtxGetDevice")
            : NULL;
    CuDevice device = 0;
    return get_device && get_device(&device) == CU_OK ? visible_gpu(API_CUDA, device) : NULL;
}

static Optional free_memory(const Site *site)
{
    CuResult (*get_info)(size_t *, size_t *) =
        lookup_beside(site->real, cuda_api.driver_library, "cuMemGetInfo_v2");
    size_t available = 0;
    size_t total = 0;
    return get_info && get_info(&available, &total) == CU_OK ? KNOWN(available) : (Optional){0};
}

static const Image *forced_image(const Code *code, const Gpu *gpu, const Driver *driver)
{
    const char *forced = getenv("CUDA_FORCE_PTX_JIT");
    if (!string_equal(forced ? forced : getenv("CUDA_FORCE_JIT"), "1"))
        return NULL;
    const Image *found = NULL;
    EACH (set, code->sets, code->count)
        EACH (image, set->images, set->count) {
            const CodeSet alone = {.api = set->api, .count = 1, .images = image};
            if (image->kind == KIND_PTX && judge_set(&alone, gpu, driver).verdict == VERDICT_JIT)
                found = image;
        }
    return found;
}

const ShimApi cuda_shim = {
    .wrapper = wrapper,
    .current_gpu = current_gpu,
    .contact = cuda_contact,
    .forced_image = forced_image,
    .jit_cache = &cuda_jit_cache,
    .free_memory = free_memory,
    .wrapper_magic = FATBIN_WRAPPER_MAGIC,
};

int hook_cuMemAlloc_v2(const Site *site, void **memory, size_t size)
{
    return call_allocated(site, size, REAL(cuMemAlloc_v2, site)(memory, size));
}

int hook_cuMemAllocManaged(const Site *site, void **memory, size_t size, unsigned flags)
{
    return call_allocated(site, size, REAL(cuMemAllocManaged, site)(memory, size, flags));
}

int hook_cuMemCreate(const Site *site, uint64_t *handle, size_t size, const void *properties,
                     uint64_t flags)
{
    return call_allocated(site, size, REAL(cuMemCreate, site)(handle, size, properties, flags));
}

int hook_cuDevicePrimaryCtxRetain(const Site *site, CuContext *context, CuDevice device)
{
    return call_allocated(site, 0, REAL(cuDevicePrimaryCtxRetain, site)(context, device));
}

enum { ARCHITECTURES_MAX = 64 };

/* NVRTC can list what it builds for, which tells a wrong target from any other wrong option. */
static Numbers supported_targets(const Site *site, int list[static ARCHITECTURES_MAX])
{
    int (*get_count)(int *) = lookup_beside(site->real, "libnvrtc", "nvrtcGetNumSupportedArchs");
    int (*get_list)(int *) = lookup_beside(site->real, "libnvrtc", "nvrtcGetSupportedArchs");
    int count = 0;
    const bool listed = get_count && get_list && get_count(&count) == 0 && count > 0 &&
                        count <= ARCHITECTURES_MAX && get_list(list) == 0;
    return (Numbers){list, listed ? (size_t)count : 0};
}

int hook_nvrtcCompileProgram(const Site *site, void *program, int count, const char *const *options)
{
    int list[ARCHITECTURES_MAX];
    const char *target = compile_target(count, options);
    Step step = compile_begin(site, target);
    const int result = REAL(nvrtcCompileProgram, site)(program, count, options);
    return compile_end(&step, target, result,
                       result ? supported_targets(site, list) : (Numbers){0});
}

int hook_cuLinkComplete(const Site *site, void *state, void **cubin, size_t *size)
{
    Step step = compile_begin(site, "");
    return compile_end(&step, "", REAL(cuLinkComplete, site)(state, cubin, size), (Numbers){0});
}
