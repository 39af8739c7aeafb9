#include "shim/hooks/load.h"

#include "core/scan.h"
#include "shim/hooks/inventory.h"
#include "shim/host/host.h"

#include <fcntl.h>

/* What lies in a module is read in place, up to its segment's end. The rest is read through /proc,
 * where a bad pointer is an error for the driver to report, and no crash here. */
static Source memory_at(const void *address)
{
    Module module;
    const size_t size = module_at(address, &module) ? module_readable(&module, address) : 0;
    if (size)
        return source_of_memory(address, size);
    return (Source){.fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC),
                    .base = (uintptr_t)address,
                    .size = GIB(16)};
}

static void scan_memory(const void *image, uint32_t wrapper_magic, Code *code)
{
    Source memory = memory_at(image);
    struct {
        uint32_t magic, version;
        const void *data;
    } wrapper;
    if (wrapper_magic && source_read(&memory, 0, &wrapper, sizeof wrapper) &&
        wrapper.magic == wrapper_magic) {
        source_close(&memory);
        memory = memory_at(wrapper.data);
    }
    scan_image(&memory, code);
    source_close(&memory);
}

static void scan_path(const char *path, Code *code)
{
    Source file;
    if (source_open(path, &file))
        scan_image(&file, code);
    source_close(&file);
}

static void scan(Load *load, bool shallow)
{
    load->code.shallow = shallow;
    if (load->path)
        scan_path(load->path, &load->code);
    else if (load->image)
        scan_memory(load->image, shim_api(load->step.site->call->api)->wrapper_magic, &load->code);
}

/* The runtime loads for whoever holds the image. */
static Owner owner_of(const Load *load, const Known *holder)
{
    Module caller;
    const char *name = load->origin.length                           ? load->origin.data
                       : module_at(load->step.site->caller, &caller) ? caller.name
                                                                     : "";
    if (library_is_vendors(path_name(name)))
        return OWNER_VENDOR;
    return holder && holder->has_code ? OWNER_MAPPED : OWNER_PROGRAM;
}

void load_read(Load *load, const Site *site, const void *image, const char *path)
{
    const Intrusion intrusion = host_enter();
    const ShimApi *api = shim_api(site->call->api);
    if (api->contact)
        api->contact(site);
    *load = (Load){.step = {.site = site, .gpu = api->current_gpu(site), .binds = true},
                   .image = image,
                   .path = path};
    const Known *holder = image ? inventory_note(image) : NULL;
    scan(load, true);
    if (path || holder)
        text_put(&load->origin, path ? path : holder->path);
    load->step.code = &load->code;
    load->step.origin = text_string(&load->origin);
    load->step.owner = owner_of(load, holder);
    host_leave(intrusion);
}

void load_unpack(Load *load)
{
    const Intrusion intrusion = host_enter();
    if (host_on_main_thread()) {
        code_free(&load->code);
        scan(load, false);
    }
    host_leave(intrusion);
}

void load_free(Load *load)
{
    const Intrusion intrusion = host_enter();
    code_free(&load->code);
    text_free(&load->origin);
    host_leave(intrusion);
}
