#include "shim/cuda/query.h"

#include "core/cuda/tables.h"
#include "core/root.h"
#include "shim/signal/symbols.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

void *cuda_find_in_module(void *library, const char *name)
{
    return module_function(library, name);
}

bool cuda_bind(Finder *find, void *library, Cuda *cuda)
{
#define X(name, parameters) cuda->name = find(library, #name);
    CUDA_QUERIES(X)
#undef X
    return cuda->cuInit && cuda->cuDriverGetVersion && cuda->cuDeviceGetCount &&
           cuda->cuDeviceGet && cuda->cuDeviceGetAttribute;
}

void cuda_read_driver(const Cuda *cuda, const char *path, Driver *driver)
{
    static const char stem[] = "libcuda.so.";
    *driver = (Driver){0};
    const CuResult result =
        cuda->cuDriverGetVersion ? cuda->cuDriverGetVersion(&driver->level) : CU_NOT_FOUND;
    if (result != CU_OK)
        *driver = (Driver){.is_stub = result == CU_STUB_LIBRARY};
    if (!string_starts(path_name(path), stem))
        return;
    const char *version = path_name(path) + strlen(stem);
    const char *cursor = version;
    if (string_number(&cursor) >= 100) /* WSL's is libcuda.so.1.1 */
        STRING_SET(driver->version, version);
}

static int attribute(const Cuda *cuda, CuDevice device, CuAttribute which)
{
    int value = 0;
    return cuda->cuDeviceGetAttribute(&value, which, device) == CU_OK ? value : 0;
}

static bool mps_is_running(void)
{
    const char *folder = getenv("CUDA_MPS_PIPE_DIRECTORY");
    return root_allows(&root_live, F_OK, "%s/control", folder ? folder : CUDA_MPS_FOLDER);
}

static void read_uuid(const Cuda *cuda, CuDevice device, Gpu *gpu)
{
    CuUuid board;
    CuUuid instance;
    if (!cuda->cuDeviceGetUuid || cuda->cuDeviceGetUuid(&board, device) != CU_OK)
        return;
    const bool mig = cuda->cuDeviceGetUuid_v2 &&
                     cuda->cuDeviceGetUuid_v2(&instance, device) == CU_OK &&
                     memcmp(&board, &instance, sizeof board) != 0;
    Text uuid = {0};
    text_add(&uuid, mig ? "MIG" : "GPU");
    for (int i = 0; i < 16; i++)
        text_add(&uuid, "%s%02x", i == 0 || i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "",
                 (mig ? instance : board).bytes[i]);
    STRING_SET(gpu->uuid, text_string(&uuid));
    text_free(&uuid);
    gpu->shared |= mig;
}

static bool read_gpu(const Cuda *cuda, int ordinal, Gpu *gpu)
{
    CuDevice device = 0;
    *gpu = (Gpu){.api = API_CUDA, .index = ordinal};
    if (cuda->cuDeviceGet(&device, ordinal) != CU_OK)
        return false;
    const int major = attribute(cuda, device, CU_ATTRIBUTE_MAJOR);
    if (major > 0 && major < 100)
        sm_format((SmTarget){major * 10 + attribute(cuda, device, CU_ATTRIBUTE_MINOR), SM_PLAIN},
                  gpu->target);
    if (cuda->cuDeviceGetName)
        cuda->cuDeviceGetName(gpu->name, sizeof gpu->name - 1, device);
    if (cuda->cuDeviceGetPCIBusId)
        cuda->cuDeviceGetPCIBusId(gpu->pci, sizeof gpu->pci - 1, device);
    size_t total = 0;
    if (cuda->cuDeviceTotalMem_v2 && cuda->cuDeviceTotalMem_v2(&total, device) == CU_OK)
        gpu->memory_total = total;
    gpu->integrated = attribute(cuda, device, CU_ATTRIBUTE_INTEGRATED);
    const char *mask = getenv("CUDA_VISIBLE_DEVICES");
    gpu->shared = attribute(cuda, device, CU_ATTRIBUTE_MPS_ENABLED) || mps_is_running() ||
                  strstr(gpu->name, " MIG ") || (mask && strstr(mask, "MIG-"));
    read_uuid(cuda, device, gpu);
    return true;
}

bool cuda_read_gpus(const Cuda *cuda, Machine *machine)
{
    int count = 0;
    machine->count = 0;
    if (cuda->cuDeviceGetCount(&count) != CU_OK || count < 0 || count > GPU_MAX)
        return false;
    for (int i = 0; i < count; i++)
        if (!read_gpu(cuda, i, &machine->gpus[i]))
            return false;
    machine->count = (size_t)count;
    return true;
}

void nvml_complete(Finder *find, void *library, Machine *machine)
{
    bool bound = true;
#define X(name, parameters)                                             \
    NvmlResult(*name) parameters = bound ? find(library, #name) : NULL; \
    bound = bound && (name);
    NVML_QUERIES(X)
#undef X
    /* Without the flag, NVML would wake the GPUs that the user has masked out. */
    if (bound && nvmlInitWithFlags(NVML_INIT_NO_ATTACH) == NVML_OK) {
        Driver *driver = &machine->driver;
        if (!driver->version[0])
            nvmlSystemGetDriverVersion(driver->version, sizeof driver->version - 1);
        EACH (gpu, machine->gpus, machine->count) {
            NvmlDevice device = NULL;
            NvmlMemory memory;
            if (!gpu->shared && nvmlDeviceGetHandleByPciBusId_v2(gpu->pci, &device) == NVML_OK &&
                nvmlDeviceGetMemoryInfo(device, &memory) == NVML_OK)
                gpu->memory_free = memory.free;
        }
        nvmlShutdown();
    }
}

void nvml_load_and_complete(Machine *machine)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        nvml_complete(dlsym, library, machine);
        dlclose(library);
    }
    (void)dlerror();
}
