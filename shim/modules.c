#include "shim/modules.h"

#include "core/file.h"
#include "core/program.h"

#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct dl_phdr_info Info;

static Module module_of(const Info *info, size_t position)
{
    Module module = {.name = info->dlpi_name ? info->dlpi_name : "",
                     .bias = info->dlpi_addr,
                     .position = position};
    EACH (segment, info->dlpi_phdr, info->dlpi_phnum)
        if (segment->p_type == PT_LOAD && !module.start)
            module.start = info->dlpi_addr + segment->p_vaddr;
    return module;
}

static bool holds(const Info *info, uintptr_t address)
{
    EACH (segment, info->dlpi_phdr, info->dlpi_phnum)
        if (segment->p_type == PT_LOAD &&
            address - (info->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    return false;
}

static bool needs_compiler(const Info *info)
{
    const ElfW(Dyn) *dynamic = NULL;
    EACH (segment, info->dlpi_phdr, info->dlpi_phnum)
        if (segment->p_type == PT_DYNAMIC)
            dynamic = (const ElfW(Dyn) *)(info->dlpi_addr + segment->p_vaddr);
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    /* The loader makes the address absolute, unless the section is read-only. */
    if (!holds(info, strings))
        strings += info->dlpi_addr;
    for (const ElfW(Dyn) *entry = dynamic; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && holds(info, strings + entry->d_un.d_val) &&
            library_is_compiler((const char *)(strings + entry->d_un.d_val)))
            return true;
    return false;
}

static int collect(Info *info, size_t size, void *data)
{
    (void)size;
    Modules *modules = data;
    Module module = module_of(info, modules->count);
    module.needs_compiler = needs_compiler(info);
    Module *items = realloc(modules->items, (modules->count + 1) * sizeof *items);
    if (items)
        modules->items = items;
    if (!items || !(module.name = strdup(module.name)))
        return 1;
    items[modules->count++] = module;
    return 0;
}

Modules modules_list(void)
{
    Modules modules = {0};
    if (dl_iterate_phdr(collect, &modules) != 0)
        modules_free(&modules);
    return modules;
}

void modules_free(Modules *modules)
{
    EACH (module, modules->items, modules->count)
        free((char *)module->name);
    free(modules->items);
    *modules = (Modules){0};
}

static void find_build_id(const Info *info, Module *module)
{
    EACH (segment, info->dlpi_phdr, info->dlpi_phnum) {
        const uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        const size_t mask = segment->p_align == 8 ? 7 : 3;
        const size_t size = segment->p_type == PT_NOTE && holds(info, start) ? segment->p_memsz : 0;
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(start + at);
            const size_t body = (at + sizeof *note + note->n_namesz + mask) & ~mask;
            if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
                body + note->n_descsz <= size) {
                module->build_id = (const uint8_t *)(start + body);
                module->build_id_size = smaller(note->n_descsz, 32);
            }
            at = (body + note->n_descsz + mask) & ~mask;
        }
    }
}

typedef struct {
    uintptr_t address;
    const char *prefix;
    size_t position;
    Module *found;
} Search;

static int search(Info *info, size_t size, void *data)
{
    (void)size;
    Search *wanted = data;
    const size_t position = wanted->position++;
    if (wanted->prefix
            ? !info->dlpi_name || !string_starts(path_name(info->dlpi_name), wanted->prefix)
            : !holds(info, wanted->address))
        return 0;
    *wanted->found = module_of(info, position);
    find_build_id(info, wanted->found);
    return 1;
}

bool module_at(const void *address, Module *module)
{
    return dl_iterate_phdr(search, &(Search){.address = (uintptr_t)address, .found = module});
}

bool module_named(const char *prefix, Module *module)
{
    return dl_iterate_phdr(search, &(Search){.prefix = prefix, .found = module});
}

bool module_is_shim(const void *address)
{
    extern const char shim_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
    extern const char shim_end[] __asm__("__etext") __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)shim_start && (uintptr_t)address < (uintptr_t)shim_end;
}

static int read_generation(Info *info, size_t size, void *data)
{
    (void)size;
    *(Generation *)data = (Generation){(uint32_t)info->dlpi_adds, (uint32_t)info->dlpi_subs};
    return 1;
}

Generation modules_generation(void)
{
    Generation generation = {0};
    dl_iterate_phdr(read_generation, &generation);
    return generation;
}

bool maps_read(Text *maps)
{
    return file_read("/proc/self/maps", MIB(64), maps);
}

bool maps_path(const Text *maps, uintptr_t address, Text *path, bool *replaced)
{
    static const char deleted[] = " (deleted)";
    for (const char *line = text_string(maps), *end = NULL; (end = strchr(line, '\n'));
         line = end + 1) {
        char *rest = NULL;
        if (address < strtoull(line, &rest, 16) || address >= strtoull(rest + 1, NULL, 16))
            continue;
        const char *start = memchr(line, '/', (size_t)(end - line));
        if (!start)
            return false;
        size_t length = (size_t)(end - start);
        *replaced = length > strlen(deleted) && string_starts(end - strlen(deleted), deleted);
        text_append(path, start, length - (*replaced ? strlen(deleted) : 0));
        return !path->failed;
    }
    return false;
}

/* Every load asks, nearly always about the same library, and the maps can run to megabytes. */
bool module_path(const Module *module, Text *path)
{
    static struct {
        atomic_flag busy;
        uintptr_t start;
        uint32_t unloads;
        Text path;
    } last;
    const uint32_t unloads = modules_generation().unloads;
    const bool held = !atomic_flag_test_and_set(&last.busy);
    bool found = held && last.path.length && last.start == module->start && last.unloads == unloads;
    if (found) {
        text_append(path, last.path.data, last.path.length);
    } else {
        Text maps = {0};
        bool replaced = false;
        found = maps_read(&maps) && maps_path(&maps, module->start, path, &replaced);
        text_free(&maps);
        if (held) {
            last.start = module->start;
            last.unloads = unloads;
            text_free(&last.path);
            text_add(&last.path, "%s", text_string(path));
        }
    }
    if (held)
        atomic_flag_clear(&last.busy);
    return found && !path->failed;
}
