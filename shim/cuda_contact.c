/* First contact with NVIDIA's driver: versions, and lookups through cuGetProcAddress. */
#include "core/cuda/formats.h"
#include "core/cuda/tables.h"
#include "core/hash.h"
#include "shim/announce.h"
#include "shim/crash.h"
#include "shim/cuda.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/modules.h"
#include "shim/notice.h"
#include "shim/trace.h"

#include <dlfcn.h>
#include <string.h>

static _Atomic int driver_level;

bool cuda_driver_open(const Site *site, CudaDriver *driver)
{
    *driver = (CudaDriver){0};
    /* The function may be another preload's, which stands in front of the driver. */
    Module module;
    if ((module_at(site->real, &module) && string_starts(path_name(module.name), "libcuda.so")) ||
        module_named("libcuda.so", &module) || module_at(site->real, &module))
        driver->handle = module.name[0] ? dlopen(module.name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!driver->handle) {
        (void)dlerror();
        return false;
    }
    if (!module_path(&module, &driver->path))
        text_add(&driver->path, "%s", module.name);
    const bool complete = cuda_bind(driver->handle, &driver->cuda);
    cuda_read_driver(&driver->cuda, text_string(&driver->path), &driver->driver);
    return complete;
}

void cuda_driver_close(CudaDriver *driver)
{
    if (driver->handle)
        dlclose(driver->handle);
    text_free(&driver->path);
}

static bool is_too_new(int level)
{
    return driver_level && LEVEL_MAJOR(level) > LEVEL_MAJOR(driver_level);
}

static void note_runtime(const char *path, int level, const char *version)
{
    announce_runtime(path, level, version);
    if (!is_too_new(level))
        return;
    inventory_refresh();
    Text line = {0};
    text_add(&line, "the NVIDIA driver supports CUDA %d.%d, but %s needs CUDA %d: install ",
             LEVEL_PARTS(driver_level), path_name(path), LEVEL_MAJOR(level));
    cuda_describe_driver(LEVEL(LEVEL_MAJOR(level), 0), &line);
    text_add(&line, " or newer");
    notice_problem(&line);
}

static bool is_shared_runtime(const Module *module)
{
    return string_starts(path_name(module->name), "libcudart");
}

/* Before CUDA 12 this call initialises the driver, and would deadlock inside its own lookups. */
static int ask_runtime(const Module *runtime, int major)
{
    void *handle =
        major == 12 || major == 13 ? dlopen(runtime->name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    CuResult (*get_version)(int *) = handle ? dlsym(handle, "cudaRuntimeGetVersion") : NULL;
    int level = 0;
    if (get_version && get_version(&level) != CU_OK)
        level = 0;
    if (handle)
        dlclose(handle);
    (void)dlerror();
    return level;
}

static void note_shared_runtime(const Module *runtime)
{
    Text path = {0};
    const char *suffix = module_path(runtime, &path) ? strstr(path_name(path.data), ".so.") : NULL;
    if (suffix) {
        char version[32];
        STRING_SET(version, suffix + strlen(".so."));
        int level = level_parse(version);
        /* A toolkit has libcudart.so.12.8.90, and a wheel only libcudart.so.12. */
        if (strchr(version, '.') == strrchr(version, '.')) {
            const int asked = ask_runtime(runtime, LEVEL_MAJOR(level));
            level = asked ? asked : level;
            string_format(version, asked ? sizeof version : 1, "%d.%d", LEVEL_PARTS(level));
        }
        note_runtime(path.data, level, version);
    }
    text_free(&path);
}

/* A static runtime from 13.2 on asks for the driver's version and gives up, which tells nothing of
 * its own. */
static bool holds_runtime_13(const char *path)
{
    Source file;
    ElfFile elf = {0};
    const bool holds =
        source_open(path, &file) && elf_open(&file, &elf) && static_runtime_major(&elf) == 13;
    elf_close(&elf);
    source_close(&file);
    return holds;
}

static void note_static_runtime(const Module *module)
{
    Text path = {0};
    if (is_too_new(LEVEL(13, 0)) && !library_is_vendors(path_name(module->name)) &&
        module_path(module, &path) && holds_runtime_13(path.data))
        note_runtime(path.data, LEVEL(13, 0), "");
    text_free(&path);
}

void cuda_contact(const Site *site)
{
    Module module = {0};
    module_at(site->real, &module);
    if (host_first_time(hash_number(hash_string(HASH_START, "driver"), module.start))) {
        CudaDriver driver;
        crash_arm();
        cuda_driver_open(site, &driver);
        if (driver.handle) {
            driver_level = driver.driver.level;
            announce_driver(API_CUDA, text_string(&driver.path), &driver.driver);
        }
        /* A runtime stops at the stub without calling cuInit. */
        if (driver.driver.is_stub)
            announce_init_failure(API_CUDA, CU_STUB_LIBRARY);
        cuda_driver_close(&driver);
    }
    if (!module_at(site->caller, &module) ||
        !host_first_time(hash_number(hash_string(HASH_START, "runtime"), module.start)))
        return;
    if (is_shared_runtime(&module))
        note_shared_runtime(&module);
    else if (site->hook == HOOK_cuDriverGetVersion)
        note_static_runtime(&module);
}

/* A static runtime has no name. The newest interface that it asks for is a lower bound. */
static void note_request(const Site *site, int level)
{
    static THREAD_LOCAL struct {
        const void *caller;
        int level;
    } last;
    if (last.caller == site->caller && last.level >= level)
        return;
    const bool new_caller = last.caller != site->caller;
    last.caller = site->caller;
    last.level = level;

    const Intrusion intrusion = host_enter();
    if (new_caller)
        cuda_contact(site);
    Module module;
    Text path = {0};
    if (level >= LEVEL(11, 3) && module_at(site->caller, &module) && !is_shared_runtime(&module) &&
        host_first_time(hash_number(hash_number(HASH_START, module.start), (uint64_t)level)) &&
        module_path(&module, &path))
        record_runtime(&trace_recorder, path.data, level, "");
    text_free(&path);
    host_leave(intrusion);
}

/* The driver's export that `function` is, or HOOK_COUNT. */
static Hook identify(const void *function)
{
    Dl_info info;
    return dladdr(function, &info) && info.dli_sname && info.dli_saddr == function
               ? hook_find(info.dli_sname)
               : HOOK_COUNT;
}

/* A name stands for different functions at different versions. The pointer tells which, and where
 * it is not an export, the version does as far as the tables reach. */
static void *wrap_found(const char *name, void *function, int version)
{
    char versioned[48];
    STRING_FORMAT(versioned, "%s_v2", name);
    const Hook first = hook_find(name);
    const Hook second = hook_find(versioned);
    if (first == HOOK_COUNT && second == HOOK_COUNT)
        return function;
    Hook hook = identify(function);
    if (hook == HOOK_COUNT && version <= cuda_newest_level())
        hook = first == HOOK_cuGetProcAddress && version >= LEVEL(12, 0) ? second : first;
    return hook == HOOK_COUNT ? function : hook_wrap(hook, function);
}

static int finish_lookup(const Site *site, int result, const char *name, void **function,
                         int version)
{
    note_request(site, version);
    if (result == CU_OK && name && function && *function)
        *function = wrap_found(name, *function, version);
    return result;
}

int hook_cuGetProcAddress(const Site *site, const char *name, void **function, int version,
                          uint64_t flags)
{
    const int result = REAL(cuGetProcAddress, site)(name, function, version, flags);
    return finish_lookup(site, result, name, function, version);
}

int hook_cuGetProcAddress_v2(const Site *site, const char *name, void **function, int version,
                             uint64_t flags, int *status)
{
    const int result = REAL(cuGetProcAddress_v2, site)(name, function, version, flags, status);
    return finish_lookup(site, result, name, function, version);
}

int hook_cuDriverGetVersion(const Site *site, int *version)
{
    const int result = REAL(cuDriverGetVersion, site)(version);
    const Intrusion intrusion = host_enter();
    cuda_contact(site);
    host_leave(intrusion);
    return result;
}
