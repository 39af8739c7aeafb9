/* Module and library loads: each is traced with its code, its result and its duration. */
#include "core/errors.h"
#include "core/nvidia/formats.h"
#include "core/scan.h"
#include "shim/call.h"
#include "shim/cuda.h"
#include "shim/events.h"
#include "shim/hip.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/modules.h"
#include "shim/notice.h"
#include "shim/trace.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    const Site *site;
    Call call;
    Code code;
    Text origin; /* the file that holds the code; empty for code made at run time */
    bool own;
    const Gpu *gpu;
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

static void scan_path(const char *path, Code *code)
{
    Source file;
    if (source_open(path, &file)) {
        scan_image(&file, code);
        source_close(&file);
    }
}

static Load load_begin(const Site *site, const void *image, const char *path)
{
    const Intrusion intrusion = host_enter();
    Load load = {.site = site};
    const bool amd = hook_vendor(site->hook) == VENDOR_AMD;
    if (!amd)
        cuda_contact(site);
    load.gpu = amd ? hip_current_gpu(site) : cuda_current_gpu(site);
    inventory_refresh();

    Module module;
    if (path) {
        scan_path(path, &load.code);
        text_add(&load.origin, "%s", path);
    } else if (image) {
        scan_memory(image, &load.code);
        if (module_at(image, &module))
            module_path(&module, &load.origin);
    }
    /* The runtime loads for whoever holds the image. */
    const char *owner = load.origin.length                 ? load.origin.data
                        : module_at(site->caller, &module) ? module.name
                                                           : "";
    load.own = !library_is_vendors(path_name(owner));

    Text event = call_event(site);
    event_string(&event, "origin", text_string(&load.origin));
    event_flag(&event, "own", load.own);
    if (load.gpu)
        event_number(&event, "gpu", load.gpu->index);
    event_code(&event, &load.code);
    load.call = call_enter(site, &event);
    host_leave(intrusion);
    return load;
}

/* The vendors' libraries try images that may not fit, and fall back. */
static void explain_failure(const Load *load, int result)
{
    if (!load->own || !load->gpu || !error_refuses_code(load->gpu->vendor, result))
        return;
    const Machine *machine = load->gpu->vendor == VENDOR_AMD ? hip_machine() : cuda_visible();
    const Judgement judgement = judge(&load->code, load->gpu, &machine->driver);
    if (judgement.verdict != VERDICT_INCOMPATIBLE)
        return;
    Text line = {0};
    text_add(&line, "a load failed on GPU %d (", load->gpu->index);
    gpu_describe(load->gpu, &line);
    text_add(&line, ") with error %d: %s %s", result,
             load->origin.length ? path_name(load->origin.data) : "the module",
             reason_clause(judgement.reason));
    notice_problem(&line);
}

static int load_end(Load *load, int result)
{
    const Intrusion intrusion = host_enter();
    Text event = call_leave(&load->call, result);
    event_write(&event);
    explain_failure(load, result);
    code_free(&load->code);
    text_free(&load->origin);
    host_leave(intrusion);
    return result;
}

int hook_cuModuleLoad(const Site *site, CuModule *module, const char *path)
{
    Load load = load_begin(site, NULL, path);
    return load_end(&load, REAL(cuModuleLoad, site)(module, path));
}

int hook_cuModuleLoadData(const Site *site, CuModule *module, const void *image)
{
    Load load = load_begin(site, image, NULL);
    return load_end(&load, REAL(cuModuleLoadData, site)(module, image));
}

int hook_cuModuleLoadDataEx(const Site *site, CuModule *module, const void *image, unsigned count,
                            int *options, void **values)
{
    Load load = load_begin(site, image, NULL);
    return load_end(&load, REAL(cuModuleLoadDataEx, site)(module, image, count, options, values));
}

int hook_cuModuleLoadFatBinary(const Site *site, CuModule *module, const void *image)
{
    return hook_cuModuleLoadData(site, module, image);
}

int hook_cuLibraryLoadData(const Site *site, CuLibrary *library, const void *image,
                           int *jit_options, void **jit_values, unsigned jit_count, int *options,
                           void **values, unsigned count)
{
    Load load = load_begin(site, image, NULL);
    return load_end(&load, REAL(cuLibraryLoadData, site)(library, image, jit_options, jit_values,
                                                         jit_count, options, values, count));
}

int hook_cuLibraryLoadFromFile(const Site *site, CuLibrary *library, const char *path,
                               int *jit_options, void **jit_values, unsigned jit_count,
                               int *options, void **values, unsigned count)
{
    Load load = load_begin(site, NULL, path);
    return load_end(&load, REAL(cuLibraryLoadFromFile, site)(library, path, jit_options, jit_values,
                                                             jit_count, options, values, count));
}

int hook_hipModuleLoad(const Site *site, HipModule *module, const char *path)
{
    Load load = load_begin(site, NULL, path);
    return load_end(&load, REAL(hipModuleLoad, site)(module, path));
}

int hook_hipModuleLoadData(const Site *site, HipModule *module, const void *image)
{
    Load load = load_begin(site, image, NULL);
    return load_end(&load, REAL(hipModuleLoadData, site)(module, image));
}

int hook_hipModuleLoadDataEx(const Site *site, HipModule *module, const void *image, unsigned count,
                             int *options, void **values)
{
    Load load = load_begin(site, image, NULL);
    return load_end(&load, REAL(hipModuleLoadDataEx, site)(module, image, count, options, values));
}
