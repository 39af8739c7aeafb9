/* What the probe has learnt, kept so that later processes need not ask again.
 *
 * An entry is one small file named by its key, in the trace folder or, when that cannot be written,
 * in the temporary folder. Only files that nobody else could have written are read. */
#pragma once

#include "core/source.h"
#include "core/text.h"

typedef enum { CACHE_IN_TRACES, CACHE_IN_TEMPORARY, CACHE_PLACE_COUNT } CachePlace;
/* A descriptor for the folder, or -1. Its path is added to `path`. */
int cache_open(CachePlace place, bool create, Text *path);

/* The start of every key: this build of gpuguard, and this boot. 0 when the boot is unknown. */
uint64_t cache_key_start(const char *topic);

/* Returns the entry's size, or 0 when there is none, it is damaged or it is over `size`. */
size_t cache_get(uint64_t key, void *value, size_t size);
bool cache_put(uint64_t key, const void *value, size_t size);
/* Like cache_put, but an entry that exists stays. True for the one caller that made it. */
bool cache_put_first(uint64_t key, const void *value, size_t size);
void cache_drop(uint64_t key);

/* The reading half of cache_get, apart from the file system. */
size_t cache_decode(const Source *file, uint64_t key, void *value, size_t size);
