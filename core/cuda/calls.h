/* The CUDA functions that the shim stands in front of. shim/hooks/hook.h says what a row yields. */
#pragma once

#include "core/cuda/types.h"

/* clang-format off */
#define JIT_PARAMETERS unsigned count, int *options, void **values
#define JIT_ARGUMENTS count, options, values
#define LIBRARY_PARAMETERS \
    int *jit_options, void **jit_values, unsigned jit_count, int *options, void **values, \
    unsigned count
#define LIBRARY_ARGUMENTS jit_options, jit_values, jit_count, options, values, count
#define LINK_DATA_PARAMETERS \
    void *state, int type, void *image, size_t size, const char *name, JIT_PARAMETERS
#define LINK_DATA_ARGUMENTS state, type, image, size, name, JIT_ARGUMENTS
#define LINK_FILE_PARAMETERS void *state, int type, const char *path, JIT_PARAMETERS
#define LINK_FILE_ARGUMENTS state, type, path, JIT_ARGUMENTS

/* X(name, symbol version, role, parameters, arguments). NVIDIA's driver has no symbol versions. */
#define CUDA_CALLS(X) \
    X(cuInit, UNVERSIONED, CALL_START, (unsigned flags), (flags)) \
    X(cuDriverGetVersion, UNVERSIONED, CALL_VERSION, (int *version), (version)) \
    X(cuGetProcAddress, UNVERSIONED, CALL_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags), \
      (name, function, version, flags)) \
    X(cuGetProcAddress_v2, UNVERSIONED, CALL_LOOKUP, \
      (const char *name, void **function, int version, uint64_t flags, int *status), \
      (name, function, version, flags, status)) \
    X(cuModuleLoad, UNVERSIONED, CALL_LOAD, (CuModule *module, const char *path), (module, path)) \
    X(cuModuleLoadData, UNVERSIONED, CALL_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuModuleLoadDataEx, UNVERSIONED, CALL_LOAD, \
      (CuModule *module, const void *image, JIT_PARAMETERS), (module, image, JIT_ARGUMENTS)) \
    X(cuModuleLoadFatBinary, UNVERSIONED, CALL_LOAD, (CuModule *module, const void *image), \
      (module, image)) \
    X(cuLibraryLoadData, UNVERSIONED, CALL_LOAD, \
      (CuLibrary *library, const void *image, LIBRARY_PARAMETERS), \
      (library, image, LIBRARY_ARGUMENTS)) \
    X(cuLibraryLoadFromFile, UNVERSIONED, CALL_LOAD, \
      (CuLibrary *library, const char *path, LIBRARY_PARAMETERS), \
      (library, path, LIBRARY_ARGUMENTS)) \
    X(cuLinkAddData, UNVERSIONED, CALL_LOAD, (LINK_DATA_PARAMETERS), (LINK_DATA_ARGUMENTS)) \
    X(cuLinkAddData_v2, UNVERSIONED, CALL_LOAD, (LINK_DATA_PARAMETERS), (LINK_DATA_ARGUMENTS)) \
    X(cuLinkAddFile, UNVERSIONED, CALL_LOAD, (LINK_FILE_PARAMETERS), (LINK_FILE_ARGUMENTS)) \
    X(cuLinkAddFile_v2, UNVERSIONED, CALL_LOAD, (LINK_FILE_PARAMETERS), (LINK_FILE_ARGUMENTS)) \
    X(cuLinkComplete, UNVERSIONED, CALL_LOAD, (void *state, void **cubin, size_t *size), \
      (state, cubin, size)) \
    X(cuModuleGetFunction, UNVERSIONED, CALL_LOAD, \
      (CuFunction *function, CuModule module, const char *name), (function, module, name)) \
    X(cuLibraryGetModule, UNVERSIONED, CALL_LOAD, (CuModule *module, CuLibrary library), \
      (module, library)) \
    X(cuLibraryGetKernel, UNVERSIONED, CALL_LOAD, \
      (CuKernel *kernel, CuLibrary library, const char *name), (kernel, library, name)) \
    X(cuKernelGetFunction, UNVERSIONED, CALL_LOAD, (CuFunction *function, CuKernel kernel), \
      (function, kernel)) \
    X(cuLaunchKernel, UNVERSIONED, CALL_LAUNCH, \
      (CuFunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters, \
       void **extra), \
      (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, \
       extra)) \
    X(cuLaunchKernelEx, UNVERSIONED, CALL_LAUNCH, \
      (const void *configuration, CuFunction function, void **parameters, void **extra), \
      (configuration, function, parameters, extra)) \
    X(cuDevicePrimaryCtxRetain, UNVERSIONED, CALL_MEMORY, (CuContext *context, CuDevice device), \
      (context, device)) \
    X(cuMemAlloc_v2, UNVERSIONED, CALL_MEMORY, (void **memory, size_t size), (memory, size)) \
    X(cuMemAllocManaged, UNVERSIONED, CALL_MEMORY, (void **memory, size_t size, unsigned flags), \
      (memory, size, flags)) \
    X(cuMemCreate, UNVERSIONED, CALL_MEMORY, \
      (uint64_t *handle, size_t size, const void *properties, uint64_t flags), \
      (handle, size, properties, flags)) \
    X(nvrtcCompileProgram, UNVERSIONED, CALL_COMPILE, \
      (void *program, int count, const char *const *options), (program, count, options))
/* clang-format on */
