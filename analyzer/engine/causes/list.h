/* Every finding, in the order of a diagnosis: causes before their symptoms. Each is defined in a
 * file of its own under findings/. */
#pragma once

/* clang-format off */
#define CAUSES(X) \
    X(CAUSE_DRIVER_MISSING, cause_driver_missing) \
    X(CAUSE_DRIVER_IS_STUB, cause_driver_is_stub) \
    X(CAUSE_DRIVER_VERSION_MISMATCH, cause_driver_version_mismatch) \
    X(CAUSE_COMPAT_DRIVER_UNSUPPORTED, cause_compat_driver_unsupported) \
    X(CAUSE_FABRIC_MANAGER_NOT_RUNNING, cause_fabric_manager_not_running) \
    X(CAUSE_WRONG_VENDOR_BUILD, cause_wrong_vendor_build) \
    X(CAUSE_JETSON_WRONG_LIBRARIES, cause_jetson_wrong_libraries) \
    X(CAUSE_LIBRARY_MISSING, cause_library_missing) \
    X(CAUSE_LIBRARY_SHADOWED, cause_library_shadowed) \
    X(CAUSE_DEVICE_ACCESS_DENIED, cause_device_access_denied) \
    X(CAUSE_UVM_UNUSABLE, cause_uvm_unusable) \
    X(CAUSE_VISIBLE_DEVICES_MASK, cause_visible_devices_mask) \
    X(CAUSE_FORK_AFTER_INIT, cause_fork_after_init) \
    X(CAUSE_DRIVER_LACKS_GPU, cause_driver_lacks_gpu) \
    X(CAUSE_DRIVER_TOO_OLD_FOR_RUNTIME, cause_driver_too_old_for_runtime) \
    X(CAUSE_GFX_OVERRIDE_WRONG, cause_gfx_override_wrong) \
    X(CAUSE_CODE_OBJECT_NEEDS_NEWER_RUNTIME, cause_code_object_needs_newer_runtime) \
    X(CAUSE_COMPRESSED_CODE_NEEDS_NEWER_DRIVER, cause_compressed_code_needs_newer_driver) \
    X(CAUSE_PTX_NEEDS_NEWER_DRIVER, cause_ptx_needs_newer_driver) \
    X(CAUSE_NO_CODE_FOR_GPU, cause_no_code_for_gpu) \
    X(CAUSE_ROCBLAS_LACKS_GPU, cause_rocblas_lacks_gpu) \
    X(CAUSE_PARTIAL_CODE_FOR_GPU, cause_partial_code_for_gpu) \
    X(CAUSE_CODE_BUILT_FOR_OLDER_GPU, cause_code_built_for_older_gpu) \
    X(CAUSE_JIT_COMPILER_MISSING, cause_jit_compiler_missing) \
    X(CAUSE_JIT_DISABLED, cause_jit_disabled) \
    X(CAUSE_NVRTC_LACKS_GPU, cause_nvrtc_lacks_gpu) \
    X(CAUSE_OUT_OF_MEMORY, cause_out_of_memory) \
    X(CAUSE_CUDA_AND_ROCM_MIXED, cause_cuda_and_rocm_mixed) \
    X(CAUSE_TOPOLOGY_UNREADABLE, cause_topology_unreadable) \
    X(CAUSE_NO_GPU_FOUND, cause_no_gpu_found) \
    X(CAUSE_GPU_INIT_FAILED, cause_gpu_init_failed) \
    X(CAUSE_CODE_LOAD_FAILED, cause_code_load_failed) \
    X(CAUSE_NOT_A_GPU_PROBLEM, cause_not_a_gpu_problem) \
    X(CAUSE_CRASH_IN_GPU_CALL, cause_crash_in_gpu_call) \
    X(CAUSE_CAUSE_UNKNOWN, cause_cause_unknown) \
    X(CAUSE_LIMIT_REACHED, cause_limit_reached) \
    X(CAUSE_SUPPORT_LOST, cause_support_lost) \
    X(CAUSE_SHIM_NOT_LOADED, cause_shim_not_loaded) \
    X(CAUSE_GPU_HIDDEN, cause_gpu_hidden) \
    X(CAUSE_CPU_FALLBACK, cause_cpu_fallback) \
    X(CAUSE_JIT_CACHE_UNUSABLE, cause_jit_cache_unusable) \
    X(CAUSE_JIT_COMPILED, cause_jit_compiled) \
    X(CAUSE_COMPATIBILITY_UNKNOWN, cause_compatibility_unknown) \
    X(CAUSE_TRACE_DAMAGED, cause_trace_damaged)
/* clang-format on */

#define CAUSE_ENUMERATOR(id, cause) id,
typedef enum { CAUSES(CAUSE_ENUMERATOR) CAUSE_COUNT } CauseId;
