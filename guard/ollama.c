#include "guard/ollama.h"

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

/* 0 when this is no child of ollama. */
static uint64_t record_key(const Plan *plan, const Program *program)
{
    ProcessId parent;
    if (!plan->listing.machine.count || !process_parent_is_ollama(&parent))
        return 0;
    const ApiId api = plan->listing.machine.gpus[0].api;
    uint64_t code = 0;
    EACH (library, program->libraries, program->count)
        if (library->own && code_containers(&library->code, api))
            code += library->identity;
    const uint64_t key = hash_number(cache_key_start("ollama"), api);
    return hash_number(hash_number(hash_number(key, (uint64_t)parent.pid), parent.start), code);
}

static bool load(uint64_t key, Record *record)
{
    const size_t size = cache_get(key, record, sizeof *record);
    return size && record->count <= GPU_MAX && size == record_size(record->count);
}

static bool is_listed(const Plan *plan, const Gpu *gpu)
{
    EACH (listed, plan->listing.machine.gpus, plan->listing.machine.count)
        if (gpu_same(listed, gpu))
            return true;
    return false;
}

void ollama_redirect(Plan *plan, const Program *program)
{
    const uint64_t key = plan->too_late ? 0 : record_key(plan, program);
    Record *record = key ? malloc(sizeof *record) : NULL;
    const Machine *machine = &plan->listing.machine;
    if (!record || !load(key, record)) {
        free(record);
        return;
    }
    EACH (move, record->moves, record->count)
        for (size_t i = 0; i < machine->count; i++)
            if (gpu_same(&machine->gpus[i], &move->hidden) && !is_listed(plan, &move->substitute)) {
                plan->redirected[i] = true;
                plan->substitutes[i] = move->substitute;
                STRING_SET(plan->devices.entries[i], move->entry);
            }
    free(record);
}

bool ollama_record(Plan *plan, const Program *program)
{
    const uint64_t key = record_key(plan, program);
    Record *record = key ? calloc(1, sizeof *record) : NULL;
    if (!record)
        return !key;
    bool safe = load(key, record);
    if (!safe) {
        record->count = 0;
        for (size_t at = 0; plan->applies && at < plan->order.count; at++) {
            const size_t from = plan->order.from[at];
            if (from == at)
                continue;
            Move *move = &record->moves[record->count++];
            move->hidden = plan->listing.machine.gpus[at];
            move->substitute = plan->listing.machine.gpus[from];
            STRING_SET(move->entry, plan->devices.entries[from]);
        }
        cache_drop(key); /* in case it is there, but damaged */
        plan->recorded = cache_put_first(key, record, record_size(record->count));
        safe = plan->recorded || !record->count || load(key, record);
    }
    free(record);
    return safe;
}

void ollama_retract(Plan *plan, const Program *program)
{
    if (plan->recorded) {
        cache_drop(record_key(plan, program));
        ollama_record(plan, program);
    }
}
