#include "guard/relay.h"

#include "core/hash.h"
#include "guard/cache.h"
#include "guard/process.h"

#include <stdlib.h>

typedef struct {
    Gpu hidden, substitute;
    char entry[ENTRY_MAX]; /* the substitute's */
} Move;

typedef struct {
    size_t count;
    Move moves[GPU_MAX];
} Record;

static size_t record_size(size_t count)
{
    return offsetof(Record, moves) + count * sizeof(Move);
}

/* 0 when this is no child of such a server. */
static uint64_t record_key(const Plan *plan, const Program *program)
{
    ProcessId parent;
    if (!process_parent_is_server(&parent))
        return 0;
    const ApiId api = plan->api;
    uint64_t code = 0;
    EACH (library, program->libraries, program->count)
        if (library_has_own_code(library, api))
            code += library->identity;
    const uint64_t key = hash_number(cache_key_start("relay"), api);
    return hash_number(hash_number(hash_number(key, (uint64_t)parent.pid), parent.start), code);
}

static bool load(uint64_t key, Record *saved)
{
    const size_t size = cache_get(key, saved, sizeof *saved);
    return size && saved->count <= GPU_MAX && size == record_size(saved->count);
}

static bool is_listed(const Plan *plan, const Gpu *gpu)
{
    EACH (listed, plan->listing.machine.gpus, plan->listing.machine.count)
        if (gpu_same(listed, gpu))
            return true;
    return false;
}

void relay_redirect(Plan *plan, const Program *program)
{
    const uint64_t key = record_key(plan, program);
    Record *saved = key ? malloc(sizeof *saved) : NULL;
    const Machine *machine = &plan->listing.machine;
    if (!saved || !load(key, saved)) {
        free(saved);
        return;
    }
    EACH (move, saved->moves, saved->count)
        for (size_t i = 0; i < machine->count; i++)
            if (gpu_same(&machine->gpus[i], &move->hidden) && !is_listed(plan, &move->substitute)) {
                plan->choice.redirected[i] = true;
                plan->choice.substitutes[i] = move->substitute;
                STRING_SET(plan->choice.entries.entries[i], move->entry);
            }
    free(saved);
}

bool relay_record(Plan *plan, const Program *program)
{
    const uint64_t key = record_key(plan, program);
    Record *saved = key ? calloc(1, sizeof *saved) : NULL;
    if (!saved)
        return !key;
    bool safe = load(key, saved);
    if (!safe) {
        saved->count = 0;
        for (size_t at = 0; plan->choice.applies && at < plan->choice.order.count; at++) {
            const size_t from = plan->choice.order.from[at];
            if (from == at)
                continue;
            Move *move = &saved->moves[saved->count++];
            move->hidden = plan->listing.machine.gpus[at];
            move->substitute = plan->listing.machine.gpus[from];
            STRING_SET(move->entry, plan->choice.entries.entries[from]);
        }
        cache_drop(key); /* in case it is there, but damaged */
        plan->relayed = cache_put_first(key, saved, record_size(saved->count));
        safe = plan->relayed || !saved->count || load(key, saved);
    }
    free(saved);
    return safe;
}

void relay_retract(Plan *plan, const Program *program)
{
    if (plan->relayed)
        cache_drop(record_key(plan, program));
    relay_record(plan, program);
}
