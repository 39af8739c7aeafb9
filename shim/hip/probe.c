/* The probe's calls into AMD's runtime. */
#include "core/hip/topology.h"
#include "core/hip/types.h"
#include "shim/probe/backend.h"

#include <dlfcn.h>
#include <string.h>

static struct {
#define X(name, parameters) HipResult(*name) parameters;
    HIP_QUERIES(X)
#undef X
#define X(name, parameters) HsaResult(*name) parameters;
    HSA_QUERIES(X)
#undef X
} amd;

/* HIP's own device properties differ in layout from one version to the next. ROCr's do not. */
static HsaResult read_agent(HsaHandle agent, void *data)
{
    Machine *machine = data;
    uint32_t type = 0;
    uint32_t location = 0;
    uint32_t domain = 0;
    uint32_t length = 0;
    HsaHandle isa = {0};
    char name[128] = "";
    if (amd.hsa_agent_get_info(agent, HSA_AGENT_DEVICE, &type) != HSA_OK ||
        type != HSA_DEVICE_GPU || amd.hsa_agent_get_info(agent, HSA_AGENT_ISA, &isa) != HSA_OK ||
        amd.hsa_isa_get_info_alt(isa, HSA_ISA_NAME_LENGTH, &length) != HSA_OK ||
        length >= sizeof name)
        return HSA_OK;
    amd.hsa_isa_get_info_alt(isa, HSA_ISA_NAME, name);
    amd.hsa_agent_get_info(agent, HSA_AGENT_LOCATION, &location);
    amd.hsa_agent_get_info(agent, HSA_AGENT_DOMAIN, &domain);
    Gpu found;
    topology_format_pci(domain, location, &found);
    EACH (gpu, machine->gpus, machine->count)
        if (string_equal(gpu->pci, found.pci) && strstr(name, "gfx"))
            STRING_SET(gpu->target, strstr(name, "gfx"));
    return HSA_OK;
}

static bool start(const Request *request, Listing *listing)
{
    /* The host's RPATH may have chosen its ROCr, so that very one is loaded first. */
    if ((request->companion[0] && !dlopen(request->companion, RTLD_LAZY | RTLD_GLOBAL)) ||
        !dlopen(request->driver, RTLD_LAZY | RTLD_GLOBAL))
        return false;
    bool bound = true;
#define X(name, parameters) bound = bound && (amd.name = dlsym(RTLD_DEFAULT, #name));
    HIP_QUERIES(X)
    HSA_QUERIES(X)
#undef X
    if (!bound)
        return false;

    Machine *machine = &listing->machine;
    int count = 0;
    int version = 0;
    amd.hipInit(0);
    listing->result = (int)amd.hipGetDeviceCount(&count);
    if (amd.hipRuntimeGetVersion(&version) == HIP_OK) {
        machine->driver.level = LEVEL(version / 10000000, version / 100000 % 100);
        STRING_FORMAT(machine->driver.version, "%d.%d.%d", LEVEL_PARTS(machine->driver.level),
                      version % 100000);
    }
    if (listing->result != HIP_OK)
        return true;
    for (int i = 0; i < count && i < GPU_MAX; i++) {
        Gpu *gpu = &machine->gpus[machine->count++];
        *gpu = (Gpu){.api = API_HIP, .index = i};
        amd.hipDeviceGetPCIBusId(gpu->pci, sizeof gpu->pci - 1, i);
    }
    amd.hsa_iterate_agents(read_agent, machine);
    return count <= GPU_MAX;
}

static HipResult open_device(int ordinal)
{
    void *memory = NULL;
    const HipResult result = amd.hipSetDevice(ordinal);
    return result != HIP_OK ? result : amd.hipMalloc(&memory, 64);
}

static Answer load(int ordinal, const void *image)
{
    HipModule module = NULL;
    int error = (int)open_device(ordinal);
    if (error != HIP_OK)
        return (Answer){ANSWER_NONE, error};
    probe_expect_abort();
    error = (int)amd.hipModuleLoadData(&module, image);
    return probe_answer(API_HIP, error);
}

static Answer start_rocblas(int ordinal, const char *path)
{
    void *library = dlopen(path, RTLD_LAZY);
    void (*initialize)(void) = library ? dlsym(library, "rocblas_initialize") : NULL;
    const int error = (int)open_device(ordinal);
    if (!initialize || error != HIP_OK)
        return (Answer){ANSWER_NONE, error};
    probe_expect_abort();
    initialize();
    return (Answer){ANSWER_ACCEPTED, 0};
}

const ProbeBackend hip_probe = {.start = start, .load = load, .start_kernels = start_rocblas};
