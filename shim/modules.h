/* The executable and libraries that are loaded in this process. */
#pragma once

#include "core/text.h"

typedef struct {
    const char *name; /* as the loader knows it; "" for the executable */
    uintptr_t start;  /* of its first segment */
    uintptr_t bias;
    const uint8_t *build_id; /* module_at only */
    size_t build_id_size;
    size_t position;     /* in the loader's list */
    bool needs_compiler; /* modules_list only: it links NVRTC or HIPRTC */
} Module;

typedef struct {
    Module *items;
    size_t count;
} Modules;

/* The names are copies, so they outlive a dlclose in another thread. */
Modules modules_list(void);
void modules_free(Modules *modules);

/* Unlike dladdr, this searches no symbols and does not wait for a dlopen. */
bool module_at(const void *address, Module *module);
/* The first module whose file name starts with `prefix`. */
bool module_named(const char *prefix, Module *module);
/* Safe in a signal handler. */
bool module_is_shim(const void *address);

typedef struct {
    uint32_t loads, unloads;
} Generation;
Generation modules_generation(void);

/* /proc/self/maps, which has the real paths, whatever the working directory has become. */
bool maps_read(Text *maps);
/* Adds the path of the file mapped at `address`. `replaced` is set when it is no longer there. */
bool maps_path(const Text *maps, uintptr_t address, Text *path, bool *replaced);
/* The same for one module, at the price of reading the maps. */
bool module_path(const Module *module, Text *path);
