/* The HIP and HSA functions that the shim stands in front of. shim/hooks/hook.h says what a row
 * yields. */
#pragma once

#include "core/hip/types.h"

/* clang-format off */
/* X(name, symbol version, role, parameters, arguments) */
#define HIP_CALLS(X) \
    X(hsa_init, "ROCR_1", CALL_START, (), ()) \
    X(hipInit, "hip_4.2", CALL_INIT, (unsigned flags), (flags)) \
    X(hipModuleLoad, "hip_4.2", CALL_LOAD, (HipModule *module, const char *path), (module, path)) \
    X(hipModuleLoadData, "hip_4.2", CALL_LOAD, (HipModule *module, const void *image), \
      (module, image)) \
    X(hipModuleLoadDataEx, "hip_4.2", CALL_LOAD, \
      (HipModule *module, const void *image, unsigned count, int *options, void **values), \
      (module, image, count, options, values)) \
    X(hipLaunchKernel, "hip_4.2", CALL_LAUNCH, \
      (const void *function, HipDimensions grid, HipDimensions block, void **parameters, \
       size_t shared, void *stream), \
      (function, grid, block, parameters, shared, stream)) \
    X(hipModuleLaunchKernel, "hip_4.2", CALL_LAUNCH, \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters, \
       void **extra), \
      (function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, parameters, \
       extra)) \
    X(hipMalloc, "hip_4.2", CALL_MEMORY, (void **memory, size_t size), (memory, size)) \
    X(hiprtcCompileProgram, UNVERSIONED, CALL_COMPILE, \
      (void *program, int count, const char *const *options), (program, count, options))
/* clang-format on */
