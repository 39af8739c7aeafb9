#include "shim/hooks/vendor_code.h"

#include "core/scan.h"
#include "core/unpack.h"
#include "shim/hooks/start.h"
#include "shim/host/host.h"
#include "shim/trace/announce.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#define LARGE MIB(8)

typedef struct Deferred {
    struct Deferred *next;
    Known *known;
} Deferred;

static Deferred *_Atomic waiting;

static void wait_for_review(Deferred *deferred)
{
    deferred->next = waiting;
    while (!atomic_compare_exchange_weak(&waiting, &deferred->next, deferred))
        continue;
}

bool vendor_code_defer(Known *known)
{
    struct stat status;
    const bool defers = library_is_vendors(path_name(known->path)) && settings_log() != LOG_INFO &&
                        stat(known->path, &status) == 0 && (uint64_t)status.st_size > LARGE;
    Deferred *deferred = defers ? malloc(sizeof *deferred) : NULL;
    if (!deferred)
        return false;
    announce_library(&(Library){.path = known->path});
    deferred->known = known;
    wait_for_review(deferred);
    return true;
}

static bool awaits_gpus(const Code *code)
{
    for (ApiId api = 0; api < API_COUNT; api++)
        if (code_containers(code, api) && !visible_machine(api))
            return true;
    return false;
}

static bool serves_every_gpu(const Code *code)
{
    bool any = false;
    for (ApiId api = 0; api < API_COUNT; api++) {
        const Machine *machine = code_containers(code, api) ? visible_machine(api) : NULL;
        for (size_t i = 0; machine && i < machine->count; i++)
            if (!judge(code, &machine->gpus[i], &machine->driver).running)
                return false;
        any = any || machine;
    }
    return any;
}

static bool suffices(const Code *code)
{
    return awaits_gpus(code) || serves_every_gpu(code);
}

/* False when it has to wait for another API's driver. */
static bool review(Known *known, Codecs *codecs)
{
    Library library = {.path = known->path,
                       .code = {.shallow = !codecs, .codecs = codecs, .suffices = suffices}};
    Source source;
    if (source_open(known->path, &source))
        scan_file(&source, &library.code);
    source_close(&source);
    const bool done = !awaits_gpus(&library.code);
    if (done && library.code.count && !serves_every_gpu(&library.code))
        announce_library(&library);
    code_free(&library.code);
    return done;
}

void vendor_code_review(void)
{
    Codecs codecs = {0};
    for (Deferred *next = atomic_exchange(&waiting, NULL); next;) {
        Deferred *deferred = next;
        next = deferred->next;
        if (review(deferred->known, host_on_main_thread() ? &codecs : NULL))
            free(deferred);
        else
            wait_for_review(deferred);
    }
    codecs_close(&codecs);
}
