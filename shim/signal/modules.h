/* The executable and libraries that are loaded in this process.
 *
 * Unlike dladdr and dlsym, nothing here waits for a dlopen, whose constructor may in turn be
 * waiting for this thread. */
#pragma once

#include "core/text.h"

#include <link.h>

/* It points into the loader's own records, and is good until the module is unloaded. */
typedef struct {
    const char *name; /* as the loader knows it; "" for the executable */
    uintptr_t bias;
    const ElfW(Phdr) * segments;
    size_t segment_count;
} Module;

typedef struct {
    uint64_t loads, unloads;
} Generation;

/* Gets each module in the loader's order, until it returns true. Meanwhile none is loaded or
 * unloaded, and no other walk runs. It must not call the loader. */
typedef bool ModuleVisitor(void *context, const Module *module, Generation generation);
bool modules_walk(ModuleVisitor *visit, void *context);
Generation modules_generation(void);

bool module_at(const void *address, Module *module);
/* The first one that library_is_among these. */
bool module_named(const char *libraries, Module *module);
bool module_is_shim(const void *address);

/* From the start of its first segment to the end of its last. */
uintptr_t module_start(const Module *module);
uintptr_t module_end(const Module *module);
/* The first segment of this type, or NULL. */
const ElfW(Phdr) * module_segment(const Module *module, uint32_t type);
bool module_holds(const Module *module, uintptr_t address);
/* How many bytes of a readable segment there are from this address on. */
size_t module_readable(const Module *module, const void *address);

/* glibc's _dl_find_object, from 2.35. With it, module_at takes no lock and no time to speak of. */
extern void *_Atomic module_finder;

/* glibc does not release the lock of a walk in a forked child, which then hangs in its next dlopen.
 * So a fork waits for the shim's walks, and they for it. Whatever else walks goes between these. */
void walk_begin(void);
void walk_end(void);
void walks_before_fork(void);
void walks_after_fork_in_parent(void);
void walks_after_fork_in_child(void);
