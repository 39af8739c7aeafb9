/* The members of cudaDeviceProp that the simulated runtime fills, at their places in CUDA
 * SIM_RUNTIME. tests/real/headers.bats checks them against NVIDIA's own headers. */
#pragma once

#include "core/cuda/types.h"

#ifndef SIM_RUNTIME
#define SIM_RUNTIME 12
#endif

#define SIM_PAD(line, twelve, thirteen) \
    char pad_##line[(twelve) + (SIM_RUNTIME - 12) * ((thirteen) - (twelve))]

typedef struct {
    char name[256];
    CuUuid uuid;
    SIM_PAD(a, 16, 16);
    size_t totalGlobalMem, sharedMemPerBlock;
    int regsPerBlock, warpSize;
    size_t memPitch;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    SIM_PAD(b, 12, 12);
    int major, minor;
    SIM_PAD(c, 20, 16);
    int multiProcessorCount;
    SIM_PAD(d, 4, 0);
    int integrated;
    SIM_PAD(e, 184, 176);
    int pciBusID, pciDeviceID, pciDomainID;
    SIM_PAD(f, 44, 44);
    size_t sharedMemPerMultiprocessor;
    SIM_PAD(g, 48, 40);
    size_t sharedMemPerBlockOptin;
    SIM_PAD(h, 328, 328);
} SimDeviceProperties;

typedef struct {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion;
} SimFunctionAttributes;
