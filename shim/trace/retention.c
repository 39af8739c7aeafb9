#include "shim/trace/retention.h"

#include "core/file.h"
#include "guard/private_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_MIB = 256, FILES_KEPT = 2000, STEPS_PER_LIMIT = 8, STEPS_MAX = 64 };

typedef struct {
    char run[72], name[48];
    int64_t changed_us;
    uint64_t size;
} Stored;

typedef struct {
    Stored *items;
    size_t count;
    uint64_t size;
} Store;

static uint64_t size_limit(void)
{
    const char *setting = getenv("GPUGUARD_MAX_MB");
    const int chosen = setting ? string_number(&setting) : -1;
    return MIB(chosen > 0 && !*setting ? chosen : DEFAULT_MIB);
}

static bool is_trace_name(const char *name)
{
    return strlen(name) < sizeof(((Stored *)0)->name) && name[0] != '.' &&
           string_equal(name + strspn(name, "0123456789-"), ".jsonl");
}

static int open_folder(const char *root, const char *name, bool create, Text *path)
{
    text_add(path, "%s/%s", root, name);
    return path->failed ? -1 : private_folder_open(path->data, create);
}

static void list_run(const char *root, const char *run, Store *store)
{
    Text path = {0};
    Folder files = {0};
    const int folder = open_folder(root, run, false, &path);
    if (folder >= 0)
        folder_list(path.data, &files);
    text_free(&path);
    if (folder < 0)
        return;
    Stored *items = realloc(store->items, (store->count + files.count + 1) * sizeof *items);
    if (items)
        store->items = items;
    for (size_t i = 0; items && i < files.count; i++) {
        const char *name = files.entries[i]->d_name;
        struct stat status;
        if (!is_trace_name(name) || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            !S_ISREG(status.st_mode))
            continue;
        Stored *stored = &items[store->count++];
        *stored =
            (Stored){.changed_us = status.st_mtim.tv_sec * 1000000 + status.st_mtim.tv_nsec / 1000,
                     .size = (uint64_t)status.st_blocks * 512};
        STRING_SET(stored->run, run);
        STRING_SET(stored->name, name);
        store->size += stored->size;
    }
    folder_free(&files);
    close(folder);
}

/* The name could be anybody's, so the content has to be a trace's too. A full disk leaves none. */
static void delete_trace(const char *root, const Stored *stored)
{
    static const char header[] = "{\"event\":\"process\",\"t\":";
    Text path = {0};
    char start[sizeof header] = "";
    uint64_t size = 0;
    const int folder = open_folder(root, stored->run, false, &path);
    const int fd = folder < 0 ? -1 : private_file_open(folder, stored->name, O_RDONLY, &size);
    if (fd >= 0 && read(fd, start, sizeof start - 1) >= 0 &&
        (!size || string_equal(start, header))) {
        unlinkat(folder, stored->name, 0);
        rmdir(path.data);
    }
    text_free(&path);
    if (fd >= 0)
        close(fd);
    if (folder >= 0)
        close(folder);
}

static int oldest_first(const void *first, const void *second)
{
    const Stored *a = first;
    const Stored *b = second;
    return (a->changed_us > b->changed_us) - (a->changed_us < b->changed_us);
}

static void prune(const char *root, uint64_t limit)
{
    Folder runs;
    Store store = {0};
    folder_list(root, &runs);
    for (size_t i = 0; i < runs.count; i++)
        if (string_starts(runs.entries[i]->d_name, "run-") &&
            strlen(runs.entries[i]->d_name) < sizeof store.items->run)
            list_run(root, runs.entries[i]->d_name, &store);
    folder_free(&runs);
    if (store.count)
        qsort(store.items, store.count, sizeof *store.items, oldest_first);
    for (size_t i = 0; i + 1 < store.count && (store.size > limit || store.count - i > FILES_KEPT);
         i++) {
        delete_trace(root, &store.items[i]);
        store.size -= store.items[i].size;
    }
    free(store.items);
}

/* Looking at every trace at every start would slow the host. So each step adds a byte to a tally,
 * and whoever fills the tally prunes, leaving room for as many steps again. */
void retention_note(const char *root)
{
    if (!file_exists(root))
        return;
    Text path = {0};
    uint64_t steps = 0;
    const int folder = open_folder(root, ".cache", true, &path);
    text_free(&path);
    const int tally =
        folder < 0 ? -1 : private_file_open(folder, "tally", O_WRONLY | O_APPEND | O_CREAT, &steps);
    const uint64_t limit = size_limit();
    const uint64_t steps_allowed = smaller(limit / RETENTION_STEP / STEPS_PER_LIMIT, STEPS_MAX);
    const bool counted = tally >= 0 && private_file_write(tally, steps, ".", 1);
    if (!counted || (steps + 1 >= steps_allowed && ftruncate(tally, 0) == 0))
        prune(root, limit - steps_allowed * RETENTION_STEP);
    if (tally >= 0)
        close(tally);
    if (folder >= 0)
        close(folder);
}
