#include "shim/jit_cache.h"

#include "core/file.h"
#include "core/hash.h"
#include "shim/host.h"
#include "shim/trace.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FANOUT = 16, ENTRIES_SIZED = 4096 };

static bool is_disabled(void)
{
    return string_equal(getenv("CUDA_CACHE_DISABLE"), "1");
}

static void cache_path(char path[static PATH_MAX])
{
    const char *chosen = getenv("CUDA_CACHE_PATH");
    const char *home = getenv("HOME");
    string_format(path, PATH_MAX, "%s%s",
                  chosen ? chosen
                  : home ? home
                         : "",
                  chosen || !home ? "" : "/.nv/ComputeCache");
}

/* The driver creates what is missing, so the nearest folder that exists decides. */
static bool is_writable(void)
{
    char path[PATH_MAX];
    cache_path(path);
    if (!path[0])
        return false;
    for (char *slash = NULL; !file_exists(path) && (slash = strrchr(path, '/'));)
        slash[slash == path] = '\0';
    struct stat status;
    const char *existing = file_exists(path) ? path : ".";
    return stat(existing, &status) == 0 && S_ISDIR(status.st_mode) &&
           access(existing, W_OK | X_OK) == 0;
}

/* Entries are <hex>/<hex>/<hash>. */
static uint64_t fold_leaves(uint64_t (*visit)(uint64_t total, const char *leaf))
{
    char root[PATH_MAX];
    char path[PATH_MAX];
    uint64_t total = 0;
    cache_path(root);
    for (unsigned first = 0; root[0] && first < FANOUT; first++) {
        const bool exists = STRING_FORMAT(path, "%s/%x", root, first) && file_exists(path);
        for (unsigned second = 0; exists && second < FANOUT; second++)
            if (STRING_FORMAT(path, "%s/%x/%x", root, first, second) && file_exists(path))
                total = visit(total, path);
    }
    return total;
}

uint64_t jit_cache_signature(void)
{
    return is_disabled() ? 0 : fold_leaves(hash_file);
}

const char *jit_cache_outcome(uint64_t before)
{
    const uint64_t after = jit_cache_signature();
    if (after != before || !after)
        return "miss";
    return is_writable() ? "hit" : "unknown";
}

static uint64_t add_sizes(uint64_t total, const char *leaf)
{
    Folder entries;
    folder_list(leaf, &entries);
    for (size_t i = 0; i < smaller(entries.count, ENTRIES_SIZED / FANOUT); i++) {
        char path[PATH_MAX];
        struct stat status;
        if (STRING_FORMAT(path, "%s/%s", leaf, entries.entries[i]->d_name) &&
            stat(path, &status) == 0)
            total += (uint64_t)status.st_size;
    }
    folder_free(&entries);
    return total;
}

void jit_cache_trace(void)
{
    if (!host_first_time(hash_string(HASH_START, "jit-cache")))
        return;
    char path[PATH_MAX];
    const char *limit = getenv("CUDA_CACHE_MAXSIZE");
    cache_path(path);
    Text event = event_begin("jit-cache");
    event_string(&event, "path", path);
    event_number(&event, "limit",
                 (int64_t)smaller(limit ? strtoull(limit, NULL, 10) : GIB(1), GIB(4)));
    event_number(&event, "size", (int64_t)fold_leaves(add_sizes));
    event_flag(&event, "disabled", is_disabled());
    event_flag(&event, "writable", is_writable());
    event_write(&event);
}
