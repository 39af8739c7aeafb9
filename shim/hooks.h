/* The functions that the shim stands in front of.
 *
 * A row is X(name, version, family, parameters, arguments). It yields a direct export under that
 * symbol version, and wrappers for pointers that a lookup returns. Both call hook_<name>. */
#pragma once

#include "core/amd/api.h"
#include "core/machine.h"
#include "core/nvidia/api.h"

/* clang-format off */
#define HOOKS(X) \
    X(cuInit, "GPUGUARD_1", FAMILY_CUDA_INIT, (unsigned flags), (flags)) \
    X(cuDriverGetVersion, "GPUGUARD_1", FAMILY_VERSION, (int *version), (version)) \
    X(cuGetProcAddress, "GPUGUARD_1", FAMILY_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags), \
      (name, function, version, flags)) \
    X(cuGetProcAddress_v2, "GPUGUARD_1", FAMILY_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags, int *status), \
      (name, function, version, flags, status)) \
    X(cuModuleLoad, "GPUGUARD_1", FAMILY_LOAD, (CuModule *module, const char *path), \
      (module, path)) \
    X(cuModuleLoadData, "GPUGUARD_1", FAMILY_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuModuleLoadDataEx, "GPUGUARD_1", FAMILY_LOAD, \
      (CuModule *module, const void *image, unsigned count, int *options, void **values), \
      (module, image, count, options, values)) \
    X(cuModuleLoadFatBinary, "GPUGUARD_1", FAMILY_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuLibraryLoadData, "GPUGUARD_1", FAMILY_LOAD, \
      (CuLibrary *library, const void *image, int *jit_options, void **jit_values, \
       unsigned jit_count, int *options, void **values, unsigned count), \
      (library, image, jit_options, jit_values, jit_count, options, values, count)) \
    X(cuLibraryLoadFromFile, "GPUGUARD_1", FAMILY_LOAD, \
      (CuLibrary *library, const char *path, int *jit_options, void **jit_values, \
       unsigned jit_count, int *options, void **values, unsigned count), \
      (library, path, jit_options, jit_values, jit_count, options, values, count)) \
    X(hsa_init, "ROCR_1", FAMILY_HSA_INIT, (), ()) \
    X(hipInit, "hip_4.2", FAMILY_HIP_INIT, (unsigned flags), (flags)) \
    X(hipModuleLoad, "hip_4.2", FAMILY_LOAD, (HipModule *module, const char *path), \
      (module, path)) \
    X(hipModuleLoadData, "hip_4.2", FAMILY_LOAD, (HipModule *module, const void *image), \
      (module, image)) \
    X(hipModuleLoadDataEx, "hip_4.2", FAMILY_LOAD, \
      (HipModule *module, const void *image, unsigned count, int *options, void **values), \
      (module, image, count, options, values))
/* clang-format on */

/* A call made inside another of its family, as through a second preload, passes straight on. */
typedef enum {
    FAMILY_CUDA_INIT,
    FAMILY_HSA_INIT,
    FAMILY_HIP_INIT,
    FAMILY_VERSION,
    FAMILY_LOOKUP,
    FAMILY_LOAD
} Family;

typedef enum {
#define X(name, version, family, parameters, arguments) HOOK_##name,
    HOOKS(X)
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
HOOKS(X)
#undef X

#define REAL(name, site) ((name##_Function *)(site)->real)

const char *hook_name(Hook hook);
Vendor hook_vendor(Hook hook);
/* HOOK_COUNT for any other name. Calls nothing, so it is safe before libc is ready. */
Hook hook_find(const char *name);
/* A pointer that leads through the hook to `real`, or `real` itself when there is none to spare. */
void *hook_wrap(Hook hook, void *real);
