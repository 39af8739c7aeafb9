/* The few public HIP and HSA types that gpuguard uses, so that it builds without ROCm.
 * tests/real/headers.bats checks them against AMD's own headers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum {
    HIP_OK = 0,
    HIP_INVALID_VALUE = 1,
    HIP_OUT_OF_MEMORY = 2,
    HIP_INVALID_DEVICE_FUNCTION = 98,
    HIP_NO_DEVICE = 100,
    HIP_INVALID_DEVICE = 101,
    HIP_INVALID_IMAGE = 200,
    HIP_NO_BINARY_FOR_GPU = 209,
    HIP_SHARED_OBJECT_INIT_FAILED = 303,
} HipResult;
typedef struct ihipModule_t *HipModule;
typedef struct {
    unsigned x, y, z;
} HipDimensions;

/* X(name, parameters). All of them return HipResult. */
#define HIP_QUERIES(X)                                        \
    X(hipInit, (unsigned flags))                              \
    X(hipRuntimeGetVersion, (int *version))                   \
    X(hipGetDeviceCount, (int *count))                        \
    X(hipDeviceGetPCIBusId, (char *id, int size, int device)) \
    X(hipSetDevice, (int device))                             \
    X(hipMalloc, (void **memory, size_t size))                \
    X(hipModuleLoadData, (HipModule * module, const void *image))

typedef enum { HSA_OK = 0, HSA_OUT_OF_RESOURCES = 0x1008 } HsaResult;
typedef struct {
    uint64_t handle;
} HsaHandle;
typedef enum {
    HSA_AGENT_DEVICE = 17,
    HSA_AGENT_ISA = 19,
    HSA_AGENT_LOCATION = 0xA006,
    HSA_AGENT_DOMAIN = 0xA00F,
} HsaAgentInfo;
enum { HSA_DEVICE_GPU = 1, HSA_ISA_NAME_LENGTH = 0, HSA_ISA_NAME = 1 };

/* All of them return HsaResult. */
#define HSA_QUERIES(X)                                                                  \
    X(hsa_iterate_agents, (HsaResult(*visit)(HsaHandle agent, void *data), void *data)) \
    X(hsa_agent_get_info, (HsaHandle agent, HsaAgentInfo what, void *value))            \
    X(hsa_isa_get_info_alt, (HsaHandle isa, int what, void *value))
