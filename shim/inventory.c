#include "shim/inventory.h"

#include "core/hash.h"
#include "core/scan.h"
#include "shim/announce.h"
#include "shim/crash.h"
#include "shim/host.h"
#include "shim/modules.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/auxv.h>

static _Atomic uint32_t loads_seen;

static void scan_library(Library *library, bool replaced)
{
    Source source;
    library->identity = hash_file(HASH_START, library->path);
    if (replaced) {
        code_damaged(&library->code, 0, "the file was replaced or removed after it was loaded");
    } else if (source_open(library->path, &source)) {
        scan_file(&source, &library->code);
        source_close(&source);
    } else {
        code_damaged(&library->code, 0, "the file cannot be read");
    }
}

static void add_module(Program *program, const Module *module, const char *path, bool replaced,
                       bool only_new)
{
    const bool is_new = host_first_time(hash_string(hash_string(HASH_START, "library"), path));
    if (only_new && !is_new)
        return;
    Library *library = program_add(program, path);
    if (!library) {
        STRING_SET(program->interpreter, "an unlisted library");
        return;
    }
    /* The vendors' libraries never decide, so they are read once, for the trace. */
    if (is_new || library->own)
        scan_library(library, replaced);
    if (!library->own || library->code.count)
        crash_watch_module(module->start);
    if (is_new && (!library->own || library->code.count || library->code.damage[0]))
        announce_library(library);
}

/* A compiler that is only there as a vendor library's dependency compiles none of the program. */
static bool program_compiles(const Modules *modules)
{
    bool needed = false;
    EACH (module, modules->items, modules->count) {
        if (module->needs_compiler && !library_is_vendors(path_name(module->name)))
            return true;
        needed |= module->needs_compiler;
    }
    return !needed;
}

static void take(Program *program, bool only_new)
{
    loads_seen = modules_generation().loads;
    Modules modules = modules_list();
    Text maps = {0};
    maps_read(&maps);
    EACH (module, modules.items, modules.count) {
        if (module->start == getauxval(AT_SYSINFO_EHDR) ||
            module_is_shim((const void *)module->start))
            continue;
        Text path = {0};
        bool replaced = false;
        if (!maps_path(&maps, module->start, &path, &replaced)) {
            text_add(&path, "%s", module->name);
            replaced = true;
        }
        const char *name = path_name(text_string(&path));
        if (!program->interpreter[0] && (library_is_interpreter(name) ||
                                         (library_is_compiler(name) && program_compiles(&modules))))
            STRING_SET(program->interpreter, name);
        add_module(program, module, text_string(&path), replaced, only_new);
        text_free(&path);
    }
    text_free(&maps);
    modules_free(&modules);
}

void inventory_take(Program *program)
{
    take(program, false);
    /* An interpreter that is linked in statically, or renamed, still exports its entry points. */
    static const char *const signs[] = {"Py_IsInitialized", "jl_init", "JNI_CreateJavaVM",
                                        "napi_module_register"};
    EACH (sign, signs, COUNT(signs))
        if (!program->interpreter[0] && dlsym(RTLD_DEFAULT, *sign))
            STRING_SET(program->interpreter, "an embedded interpreter");
    (void)dlerror();
}

void inventory_refresh(void)
{
    if (loads_seen == modules_generation().loads)
        return;
    Program program = {0};
    take(&program, true);
    program_free(&program);
}

void host_probe_open(HostProbe *host, ApiId api, const char *driver)
{
    *host = (HostProbe){.probe.api = api};
    text_add(&host->driver, "%s", driver);
    host->probe.driver = text_string(&host->driver);

    Text maps = {0};
    Module loader;
    bool replaced = false;
    /* An upgraded loader at the same path will do, but an upgraded shim speaks for another build.
     */
    if (maps_read(&maps) && module_named("ld-", &loader) &&
        maps_path(&maps, loader.start, &host->loader, &replaced) &&
        maps_path(&maps, (uintptr_t)host_probe_open, &host->shim, &replaced) && !replaced) {
        host->probe.loader = host->loader.data;
        host->probe.shim = host->shim.data;
    }
    text_free(&maps);
}

void host_probe_close(HostProbe *host)
{
    probe_stop(&host->probe);
    text_free(&host->loader);
    text_free(&host->shim);
    text_free(&host->driver);
}
