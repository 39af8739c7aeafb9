/* Module and library loads: each is traced with its code, its result and its duration. */
#include "core/cuda/formats.h"
#include "core/scan.h"
#include "shim/cuda.h"
#include "shim/hip.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/modules.h"
#include "shim/step.h"

#include <fcntl.h>

typedef struct {
    Step step;
    Code code;
    Text origin;
    Unit *unit;
} Load;

/* Read through /proc, a bad pointer is an error for the driver to report, and no crash here. */
static void scan_memory(const void *image, Code *code)
{
    Source memory = {.fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC),
                     .base = (uintptr_t)image,
                     .size = GIB(16)};
    struct {
        uint32_t magic, version;
        uint64_t data;
    } wrapper;
    if (source_read(&memory, 0, &wrapper, sizeof wrapper) && wrapper.magic == FATBIN_WRAPPER_MAGIC)
        memory.base = wrapper.data;
    scan_image(&memory, code);
    source_close(&memory);
}

static void read_image(Load *load, const void *image, const char *path)
{
    Module module;
    Source file;
    if (path) {
        text_add(&load->origin, "%s", path);
        if (source_open(path, &file))
            scan_image(&file, &load->code);
        source_close(&file);
    } else if (image) {
        scan_memory(image, &load->code);
        if (module_at(image, &module))
            module_path(&module, &load->origin);
    }
}

static bool may_compile_or_fail(const Code *code)
{
    const Machine *machine = cuda_visible();
    EACH (gpu, machine ? machine->gpus : NULL, machine ? machine->count : 0)
        if (judge(code, gpu, &machine->driver).verdict > VERDICT_NATIVE ||
            step_compiled_image(code, gpu))
            return true;
    return false;
}

static void load_begin(Load *load, const Site *site, const void *image, const char *path)
{
    const Intrusion intrusion = host_enter();
    const bool amd = hook_api(site->hook) == API_HIP;
    const bool lazy =
        site->hook == HOOK_cuLibraryLoadData || site->hook == HOOK_cuLibraryLoadFromFile;
    *load = (Load){0};
    if (!amd)
        cuda_contact(site);
    const Gpu *gpu = amd ? hip_current_gpu(site) : cuda_current_gpu(site);
    inventory_refresh();
    read_image(load, image, path);

    /* The runtime loads for whoever holds the image. */
    Module caller;
    const char *owner = load->origin.length                ? load->origin.data
                        : module_at(site->caller, &caller) ? caller.name
                                                           : "";
    const bool own = !library_is_vendors(path_name(owner));
    if (!amd && may_compile_or_fail(&load->code))
        load->unit = unit_create(&load->code, &load->origin, own);
    load->step = (Step){.site = site,
                        .gpu = gpu,
                        .code = load->unit ? &load->unit->code : &load->code,
                        .origin = text_string(load->unit ? &load->unit->origin : &load->origin),
                        .own = own,
                        .unit = load->unit ? load->unit->id : 0,
                        .binds = !lazy};
    step_begin(&load->step);
    host_leave(intrusion);
}

/* `handle` is where the call has left its module or library, or NULL. */
static int load_end(Load *load, const void *handle, int result)
{
    step_end(&load->step, result);
    const Intrusion intrusion = host_enter();
    if (!result && handle)
        unit_bind(load->step.binds ? HANDLE_MODULE : HANDLE_LIBRARY, *(void *const *)handle,
                  load->unit);
    code_free(&load->code);
    text_free(&load->origin);
    host_leave(intrusion);
    return result;
}

/* Defines the hook of a call that takes an image in memory, or the path of one. */
#define LOAD_HOOK(name, parameters, arguments, image, path, handle) \
    int hook_##name(const Site *site MORE parameters)               \
    {                                                               \
        Load load;                                                  \
        load_begin(&load, site, image, path);                       \
        return load_end(&load, handle, REAL(name, site) arguments); \
    }

/* clang-format off */
LOAD_HOOK(cuModuleLoad, (CuModule *module, const char *path), (module, path), NULL, path, module)
LOAD_HOOK(cuModuleLoadData, (CuModule *module, const void *image), (module, image),
          image, NULL, module)
LOAD_HOOK(cuModuleLoadFatBinary, (CuModule *module, const void *image), (module, image),
          image, NULL, module)
LOAD_HOOK(cuModuleLoadDataEx, (CuModule *module, const void *image, OPTIONS_PARAMETERS),
          (module, image, OPTIONS), image, NULL, module)
LOAD_HOOK(cuLibraryLoadData, (CuLibrary *library, const void *image, LIBRARY_OPTIONS_PARAMETERS),
          (library, image, LIBRARY_OPTIONS), image, NULL, library)
LOAD_HOOK(cuLibraryLoadFromFile, (CuLibrary *library, const char *path, LIBRARY_OPTIONS_PARAMETERS),
          (library, path, LIBRARY_OPTIONS), NULL, path, library)
LOAD_HOOK(cuLinkAddData, (LINK_DATA_PARAMETERS), (LINK_DATA), image, NULL, NULL)
LOAD_HOOK(cuLinkAddData_v2, (LINK_DATA_PARAMETERS), (LINK_DATA), image, NULL, NULL)
LOAD_HOOK(cuLinkAddFile, (LINK_FILE_PARAMETERS), (LINK_FILE), NULL, path, NULL)
LOAD_HOOK(cuLinkAddFile_v2, (LINK_FILE_PARAMETERS), (LINK_FILE), NULL, path, NULL)
LOAD_HOOK(hipModuleLoad, (HipModule *module, const char *path), (module, path), NULL, path, NULL)
LOAD_HOOK(hipModuleLoadData, (HipModule *module, const void *image), (module, image),
          image, NULL, NULL)
LOAD_HOOK(hipModuleLoadDataEx, (HipModule *module, const void *image, OPTIONS_PARAMETERS),
          (module, image, OPTIONS), image, NULL, NULL)
/* clang-format on */
