#include "shim/cuda/jit_cache.h"

#include "core/file.h"
#include "core/hash.h"
#include "shim/host/host.h"
#include "shim/trace/trace.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FANOUT = 16, ENTRIES_SIZED = 4096 };

static bool is_disabled(void)
{
    return string_equal(getenv("CUDA_CACHE_DISABLE"), "1");
}

/* The caller frees it. It is empty when the driver has nowhere to keep a cache. */
static Text cache_path(void)
{
    const char *chosen = getenv("CUDA_CACHE_PATH");
    const char *home = getenv("HOME");
    Text path = {0};
    if (chosen)
        text_put(&path, chosen);
    else if (home)
        text_add(&path, "%s/.nv/ComputeCache", home);
    return path;
}

/* The driver creates what is missing, so the nearest folder that exists decides. */
static bool is_writable(void)
{
    Text path = cache_path();
    bool writable = false;
    if (path.length) {
        for (char *slash = NULL; !file_exists(path.data) && (slash = strrchr(path.data, '/'));)
            slash[slash == path.data] = '\0';
        struct stat status;
        const char *existing = file_exists(path.data) ? path.data : ".";
        writable = stat(existing, &status) == 0 && S_ISDIR(status.st_mode) &&
                   access(existing, W_OK | X_OK) == 0;
    }
    text_free(&path);
    return writable;
}

typedef uint64_t LeafVisitor(uint64_t total, const char *leaf);

/* Entries are <hex>/<hex>/<hash>. */
static uint64_t fold(Text *path, int depth, LeafVisitor *visit, uint64_t total)
{
    if (!path->length || path->failed || !file_exists(path->data))
        return total;
    if (!depth)
        return visit(total, path->data);
    const size_t length = path->length;
    for (unsigned digit = 0; digit < FANOUT; digit++) {
        path->length = length;
        text_add(path, "/%x", digit);
        total = fold(path, depth - 1, visit, total);
    }
    return total;
}

static uint64_t fold_leaves(LeafVisitor *visit)
{
    Text path = cache_path();
    const uint64_t total = fold(&path, 2, visit, 0);
    text_free(&path);
    return total;
}

static uint64_t signature(void)
{
    return is_disabled() ? 0 : fold_leaves(hash_file);
}

static const char *outcome(uint64_t before)
{
    const uint64_t after = signature();
    if (after != before || !after)
        return "miss";
    return is_writable() ? "hit" : "unknown";
}

static uint64_t add_sizes(uint64_t total, const char *leaf)
{
    Folder entries;
    folder_list(leaf, &entries);
    EACH (entry, entries.entries, smaller(entries.count, ENTRIES_SIZED / FANOUT)) {
        Text path = {0};
        struct stat status;
        text_add(&path, "%s/%s", leaf, (*entry)->d_name);
        if (stat(text_string(&path), &status) == 0)
            total += (uint64_t)status.st_size;
        text_free(&path);
    }
    folder_free(&entries);
    return total;
}

static void trace_once(void)
{
    if (!host_first_time(hash_string(HASH_START, "jit-cache")))
        return;
    const char *limit = getenv("CUDA_CACHE_MAXSIZE");
    Text path = cache_path();
    trace(EVENT(jit_cache, .path = text_string(&path),
                .limit = (int64_t)smaller(limit ? strtoull(limit, NULL, 10) : GIB(1), GIB(4)),
                .size = (int64_t)fold_leaves(add_sizes), .disabled = is_disabled(),
                .writable = is_writable()));
    text_free(&path);
}

const JitCache cuda_jit_cache = {trace_once, signature, outcome};
