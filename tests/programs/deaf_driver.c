/* A driver with one old GPU that no device list can hide. With IGNORES it asks for the list first.
 */
#include "core/cuda/types.h"

#include <stdio.h>
#include <stdlib.h>

#define X(name, parameters) CuResult name parameters;
CUDA_QUERIES(X)
#undef X

CuResult cuInit(unsigned flags)
{
#ifdef IGNORES
    const char *volatile list = getenv("CUDA_VISIBLE_DEVICES");
    (void)list;
#endif
    return flags ? CU_INVALID_VALUE : CU_OK;
}

CuResult cuDriverGetVersion(int *version)
{
    *version = 13000;
    return CU_OK;
}

CuResult cuDeviceGetCount(int *count)
{
    *count = 1;
    return CU_OK;
}

CuResult cuDeviceGet(CuDevice *device, int ordinal)
{
    *device = ordinal;
    return CU_OK;
}

CuResult cuDeviceGetName(char *name, int size, CuDevice device)
{
    snprintf(name, (size_t)size, "old");
    return device ? CU_INVALID_DEVICE : CU_OK;
}

CuResult cuDeviceGetAttribute(int *value, CuAttribute attribute, CuDevice device)
{
    *value = attribute == CU_ATTRIBUTE_MAJOR ? 6 : attribute == CU_ATTRIBUTE_MINOR;
    return device ? CU_INVALID_DEVICE : CU_OK;
}

CuResult cuDevicePrimaryCtxRetain(CuContext *context, CuDevice device)
{
    *context = NULL;
    return device ? CU_INVALID_DEVICE : CU_OK;
}

CuResult cuCtxSetCurrent(CuContext context)
{
    return context ? CU_INVALID_CONTEXT : CU_OK;
}

CuResult cuModuleLoadData(CuModule *module, const void *image)
{
    *module = NULL;
    return image ? CU_NO_BINARY_FOR_GPU : CU_INVALID_VALUE;
}
