/* The probe's calls into NVIDIA's driver. */
#include "shim/cuda/query.h"
#include "shim/probe/backend.h"

#include <dlfcn.h>

static Cuda cuda;

static bool start(const Request *request, Listing *listing)
{
    const char *driver = request->driver;
    /* Through the global scope, the host's other preloads stand in front of the driver here too. */
    if (!dlopen(driver, RTLD_LAZY | RTLD_GLOBAL) || !cuda_bind(dlsym, RTLD_DEFAULT, &cuda))
        return false;
    cuda_read_driver(&cuda, driver, &listing->machine.driver);
    listing->result = (int)cuda.cuInit(0);
    if (listing->result == CU_OK && !cuda_read_gpus(&cuda, &listing->machine))
        return false;
    if (listing->result == CU_OK)
        nvml_load_and_complete(&listing->machine);
    return true;
}

static Answer load(int ordinal, const void *image)
{
    CuDevice device = 0;
    CuContext context = NULL;
    CuModule module = NULL;
    if (!cuda.cuDevicePrimaryCtxRetain || !cuda.cuCtxSetCurrent || !cuda.cuModuleLoadData)
        return (Answer){ANSWER_NONE, 0};
    CuResult result = cuda.cuDeviceGet(&device, ordinal);
    if (result == CU_OK)
        result = cuda.cuDevicePrimaryCtxRetain(&context, device);
    if (result == CU_OK)
        result = cuda.cuCtxSetCurrent(context);
    if (result != CU_OK)
        return (Answer){ANSWER_NONE, (int)result};

    return probe_answer(API_CUDA, (int)cuda.cuModuleLoadData(&module, image));
}

const ProbeBackend cuda_probe = {.start = start, .load = load};
