/* The functions that the shim stands in front of.
 *
 * A row is X(name, version, family, parameters, arguments). It yields a direct export under that
 * symbol version, and wrappers for pointers that a lookup returns. Both call hook_<name>. */
#pragma once

#include "core/cuda/types.h"
#include "core/hip/types.h"
#include "core/machine.h"

/* clang-format off */
#define OPTIONS_PARAMETERS unsigned count, int *options, void **values
#define OPTIONS count, options, values
#define LIBRARY_OPTIONS_PARAMETERS \
    int *jit_options, void **jit_values, unsigned jit_count, int *options, void **values, \
    unsigned count
#define LIBRARY_OPTIONS jit_options, jit_values, jit_count, options, values, count
#define LINK_DATA_PARAMETERS \
    void *state, int type, void *image, size_t size, const char *name, OPTIONS_PARAMETERS
#define LINK_DATA state, type, image, size, name, OPTIONS
#define LINK_FILE_PARAMETERS void *state, int type, const char *path, OPTIONS_PARAMETERS
#define LINK_FILE state, type, path, OPTIONS
#define COMPILE_PARAMETERS void *program, int count, const char *const *options
#define COMPILE program, count, options

#define UNVERSIONED "GPUGUARD_1"

#define HOOKS(X) \
    X(cuInit, UNVERSIONED, FAMILY_CUDA_INIT, (unsigned flags), (flags)) \
    X(cuDriverGetVersion, UNVERSIONED, FAMILY_VERSION, (int *version), (version)) \
    X(cuGetProcAddress, UNVERSIONED, FAMILY_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags), \
      (name, function, version, flags)) \
    X(cuGetProcAddress_v2, UNVERSIONED, FAMILY_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags, int *status), \
      (name, function, version, flags, status)) \
    X(cuModuleLoad, UNVERSIONED, FAMILY_LOAD, (CuModule *module, const char *path), \
      (module, path)) \
    X(cuModuleLoadData, UNVERSIONED, FAMILY_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuModuleLoadDataEx, UNVERSIONED, FAMILY_LOAD, \
      (CuModule *module, const void *image, OPTIONS_PARAMETERS), (module, image, OPTIONS)) \
    X(cuModuleLoadFatBinary, UNVERSIONED, FAMILY_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuLibraryLoadData, UNVERSIONED, FAMILY_LOAD, \
      (CuLibrary *library, const void *image, LIBRARY_OPTIONS_PARAMETERS), \
      (library, image, LIBRARY_OPTIONS)) \
    X(cuLibraryLoadFromFile, UNVERSIONED, FAMILY_LOAD, \
      (CuLibrary *library, const char *path, LIBRARY_OPTIONS_PARAMETERS), \
      (library, path, LIBRARY_OPTIONS)) \
    X(cuLinkAddData, UNVERSIONED, FAMILY_LOAD, (LINK_DATA_PARAMETERS), (LINK_DATA)) \
    X(cuLinkAddData_v2, UNVERSIONED, FAMILY_LOAD, (LINK_DATA_PARAMETERS), (LINK_DATA)) \
    X(cuLinkAddFile, UNVERSIONED, FAMILY_LOAD, (LINK_FILE_PARAMETERS), (LINK_FILE)) \
    X(cuLinkAddFile_v2, UNVERSIONED, FAMILY_LOAD, (LINK_FILE_PARAMETERS), (LINK_FILE)) \
    X(cuLinkComplete, UNVERSIONED, FAMILY_LOAD, (void *state, void **cubin, size_t *size), \
      (state, cubin, size)) \
    X(cuModuleGetFunction, UNVERSIONED, FAMILY_LOAD, \
      (CuFunction *function, CuModule module, const char *name), (function, module, name)) \
    X(cuLibraryGetModule, UNVERSIONED, FAMILY_LOAD, (CuModule *module, CuLibrary library), \
      (module, library)) \
    X(cuLibraryGetKernel, UNVERSIONED, FAMILY_LOAD, \
      (CuKernel *kernel, CuLibrary library, const char *name), (kernel, library, name)) \
    X(cuKernelGetFunction, UNVERSIONED, FAMILY_LOAD, (CuFunction *function, CuKernel kernel), \
      (function, kernel)) \
    X(cuDevicePrimaryCtxRetain, UNVERSIONED, FAMILY_MEMORY, (CuContext *context, CuDevice device), \
      (context, device)) \
    X(cuMemAlloc_v2, UNVERSIONED, FAMILY_MEMORY, (void **memory, size_t size), (memory, size)) \
    X(cuMemAllocManaged, UNVERSIONED, FAMILY_MEMORY, (void **memory, size_t size, unsigned flags), \
      (memory, size, flags)) \
    X(cuMemCreate, UNVERSIONED, FAMILY_MEMORY, \
      (uint64_t *handle, size_t size, const void *properties, uint64_t flags), \
      (handle, size, properties, flags)) \
    X(nvrtcCompileProgram, UNVERSIONED, FAMILY_COMPILE, (COMPILE_PARAMETERS), (COMPILE)) \
    X(hsa_init, "ROCR_1", FAMILY_HSA_INIT, (), ()) \
    X(hipInit, "hip_4.2", FAMILY_HIP_INIT, (unsigned flags), (flags)) \
    X(hipModuleLoad, "hip_4.2", FAMILY_LOAD, (HipModule *module, const char *path), \
      (module, path)) \
    X(hipModuleLoadData, "hip_4.2", FAMILY_LOAD, (HipModule *module, const void *image), \
      (module, image)) \
    X(hipModuleLoadDataEx, "hip_4.2", FAMILY_LOAD, \
      (HipModule *module, const void *image, OPTIONS_PARAMETERS), (module, image, OPTIONS)) \
    X(hipMalloc, "hip_4.2", FAMILY_MEMORY, (void **memory, size_t size), (memory, size)) \
    X(hiprtcCompileProgram, UNVERSIONED, FAMILY_COMPILE, (COMPILE_PARAMETERS), (COMPILE))

/* X(name, tag, version): further symbol versions under which programs ask for a hook. */
#define MORE_VERSIONS(X) \
    X(nvrtcCompileProgram, 11, "libnvrtc.so.11.2") \
    X(nvrtcCompileProgram, 12, "libnvrtc.so.12") \
    X(nvrtcCompileProgram, 13, "libnvrtc.so.13") \
    X(hiprtcCompileProgram, 4, "hip_4.2")

/* These have no direct export, and their wrappers jump straight to the driver unless `function` is
 * a watched kernel that has not been launched yet. */
#define LAUNCHES(X) \
    X(cuLaunchKernel, "", FAMILY_LOAD, \
      (CuFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters, \
       void **extra), \
      (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, \
       extra)) \
    X(cuLaunchKernelEx, "", FAMILY_LOAD, \
      (const void *configuration, CuFunction function, void **parameters, void **extra), \
      (configuration, function, parameters, extra))

#define ALL_HOOKS(X) LAUNCHES(X) HOOKS(X)
/* clang-format on */

/* A call made inside another of its family, as through a second preload, passes straight on. */
typedef enum {
    FAMILY_CUDA_INIT,
    FAMILY_HSA_INIT,
    FAMILY_HIP_INIT,
    FAMILY_VERSION,
    FAMILY_LOOKUP,
    FAMILY_LOAD,
    FAMILY_MEMORY,
    FAMILY_COMPILE,
} Family;

typedef enum {
#define X(name, version, family, parameters, arguments) HOOK_##name,
    ALL_HOOKS(X)
#undef X
        HOOK_COUNT
} Hook;

/* One call of a hooked function. */
typedef struct {
    Hook hook;
    void *real;
    const void *caller;
} Site;

/* MORE (a, b) continues a list with ", a, b", and OWN (a, b) is a list of its own. */
#define MORE(...) __VA_OPT__(, ) __VA_ARGS__
#define OWN(...) (FIRST(__VA_OPT__(, ) void) __VA_ARGS__)
#define FIRST(...) FIRST_OF(__VA_ARGS__, )
#define FIRST_OF(first, ...) first

#define X(name, version, family, parameters, arguments) \
    typedef int name##_Function OWN parameters;         \
    int hook_##name(const Site *site MORE parameters);
ALL_HOOKS(X)
#undef X

#define REAL(name, site) ((name##_Function *)(site)->real)

const char *hook_name(Hook hook);
ApiId hook_api(Hook hook);
/* HOOK_COUNT for any other name. Calls nothing, so it is safe before libc is ready. */
Hook hook_find(const char *name);
/* A pointer that leads through the hook to `real`, or `real` itself when there is none to spare. */
void *hook_wrap(Hook hook, void *real);
/* The name of the hooked call that this thread is in, or NULL. Safe in a signal handler. */
const char *hook_in_progress(void);
