/* As header_facts.c, for HIP and HSA. */
#include <stdio.h>

#ifdef VENDOR
#include <hip/hip_runtime_api.h>
#include <hsa/hsa_ext_amd.h>
#define SAME(ours, theirs) printf("%s %ld\n", #ours, (long)(theirs))
#else
#include "core/hip/types.h"
#define SAME(ours, theirs) printf("%s %ld\n", #ours, (long)(ours))
#endif

int main(void)
{
    SAME(HIP_INVALID_VALUE, hipErrorInvalidValue), SAME(HIP_OUT_OF_MEMORY, hipErrorOutOfMemory);
    SAME(HIP_INVALID_DEVICE_FUNCTION, hipErrorInvalidDeviceFunction);
    SAME(HIP_NO_DEVICE, hipErrorNoDevice), SAME(HIP_INVALID_DEVICE, hipErrorInvalidDevice);
    SAME(HIP_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu);
    SAME(HSA_OUT_OF_RESOURCES, HSA_STATUS_ERROR_OUT_OF_RESOURCES);
    SAME(HSA_AGENT_DEVICE, HSA_AGENT_INFO_DEVICE), SAME(HSA_AGENT_ISA, HSA_AGENT_INFO_ISA);
    SAME(HSA_AGENT_LOCATION, HSA_AMD_AGENT_INFO_BDFID),
        SAME(HSA_AGENT_DOMAIN, HSA_AMD_AGENT_INFO_DOMAIN);
    SAME(HSA_DEVICE_GPU, HSA_DEVICE_TYPE_GPU), SAME(HSA_ISA_NAME, HSA_ISA_INFO_NAME);
    SAME(HSA_ISA_NAME_LENGTH, HSA_ISA_INFO_NAME_LENGTH);
    SAME(sizeof(HsaHandle), sizeof(hsa_agent_t)), SAME(sizeof(HsaHandle), sizeof(hsa_isa_t));
    return 0;
}
