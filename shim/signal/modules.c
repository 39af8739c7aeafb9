#include "shim/signal/modules.h"

#include "shim/signal/thread.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void *_Atomic module_finder;

static atomic_int walks, forks;
static THREAD_LOCAL int own_walks, own_forks;

/* Each side gives up after a second: the other may be waiting for a lock that this thread holds. */
enum { PAUSE_NS = 50000, PAUSES_MAX = 10000 };

static void pause_briefly(void)
{
    /* Unlike nanosleep, this is no cancellation point. */
    const int error = errno;
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    errno = error;
}

void walk_begin(void)
{
    walks++;
    for (int pauses = 0; forks && !own_forks && !own_walks && pauses < PAUSES_MAX; pauses++) {
        walks--;
        pause_briefly();
        walks++;
    }
    own_walks++;
}

void walk_end(void)
{
    own_walks--;
    walks--;
}

void walks_before_fork(void)
{
    own_forks++;
    forks++;
    for (int pauses = 0; walks > own_walks && pauses < PAUSES_MAX; pauses++)
        pause_briefly();
}

void walks_after_fork_in_parent(void)
{
    if (own_forks) {
        own_forks--;
        forks--;
    }
}

void walks_after_fork_in_child(void)
{
    own_forks = 0;
    forks = 0;
    walks = own_walks;
}

typedef struct {
    ModuleVisitor *visit;
    void *context;
} Walk;

static int step(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    const Walk *walk = data;
    const Module module = {info->dlpi_name ? info->dlpi_name : "", info->dlpi_addr, info->dlpi_phdr,
                           info->dlpi_phnum};
    return walk->visit(walk->context, &module, (Generation){info->dlpi_adds, info->dlpi_subs});
}

bool modules_walk(ModuleVisitor *visit, void *context)
{
    walk_begin();
    const bool stopped = dl_iterate_phdr(step, &(Walk){visit, context});
    walk_end();
    return stopped;
}

static bool read_generation(void *context, const Module *module, Generation generation)
{
    (void)module;
    *(Generation *)context = generation;
    return true;
}

Generation modules_generation(void)
{
    Generation generation = {0};
    modules_walk(read_generation, &generation);
    return generation;
}

const ElfW(Phdr) * module_segment(const Module *module, uint32_t type)
{
    EACH (segment, module->segments, module->segment_count)
        if (segment->p_type == type)
            return segment;
    return NULL;
}

uintptr_t module_start(const Module *module)
{
    const ElfW(Phdr) *first = module_segment(module, PT_LOAD);
    return first ? module->bias + first->p_vaddr : 0;
}

uintptr_t module_end(const Module *module)
{
    uintptr_t end = 0;
    EACH (segment, module->segments, module->segment_count)
        if (segment->p_type == PT_LOAD)
            end = module->bias + segment->p_vaddr + segment->p_memsz;
    return end;
}

static const ElfW(Phdr) * segment_at(const Module *module, uintptr_t address)
{
    EACH (segment, module->segments, module->segment_count)
        if (segment->p_type == PT_LOAD &&
            address - (module->bias + segment->p_vaddr) < segment->p_memsz)
            return segment;
    return NULL;
}

bool module_holds(const Module *module, uintptr_t address)
{
    return segment_at(module, address) != NULL;
}

size_t module_readable(const Module *module, const void *address)
{
    const ElfW(Phdr) *segment = segment_at(module, (uintptr_t)address);
    return segment && segment->p_flags & PF_R
               ? module->bias + segment->p_vaddr + segment->p_memsz - (uintptr_t)address
               : 0;
}

typedef struct {
    uintptr_t address;
    const char *libraries;
    Module *found;
} Search;

static bool search(void *context, const Module *module, Generation generation)
{
    (void)generation;
    const Search *wanted = context;
    const bool found = wanted->libraries
                           ? library_is_among(wanted->libraries, path_name(module->name))
                           : module_holds(module, wanted->address);
    if (found)
        *wanted->found = *module;
    return found;
}

/* glibc's struct dl_find_object, which older headers lack. */
typedef struct {
    uint64_t flags;
    const ElfW(Ehdr) * start;
    const void *end;
    const struct link_map *map;
    uint64_t rest[12];
} FoundObject;

/* A library starts with its own headers, as nearly all do. The executable is first in a walk. */
static bool read_headers(const FoundObject *object, Module *module)
{
    enum { PAGE_MIN = 4096 };
    const ElfW(Ehdr) *header = object->start;
    if (!object->map->l_name || !object->map->l_name[0] ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) > PAGE_MIN)
        return false;
    *module = (Module){object->map->l_name, object->map->l_addr,
                       (const void *)((const char *)header + header->e_phoff), header->e_phnum};
    return true;
}

bool module_at(const void *address, Module *module)
{
    int (*find)(const void *address, FoundObject *object) = module_finder;
    FoundObject object;
    if (find && find(address, &object) != 0)
        return false;
    return (find && read_headers(&object, module)) ||
           modules_walk(search, &(Search){.address = (uintptr_t)address, .found = module});
}

bool module_named(const char *libraries, Module *module)
{
    return modules_walk(search, &(Search){.libraries = libraries, .found = module});
}

bool module_is_shim(const void *address)
{
    extern const char shim_start[] __asm__("__ehdr_start") __attribute__((visibility("hidden")));
    extern const char shim_end[] __asm__("__etext") __attribute__((visibility("hidden")));
    return (uintptr_t)address >= (uintptr_t)shim_start && (uintptr_t)address < (uintptr_t)shim_end;
}
