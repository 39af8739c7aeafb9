#include "shim/signal/known.h"

#include "core/hash.h"

#include <stdatomic.h>

static Known *_Atomic buckets[256];

static Known *_Atomic *bucket_of(uint64_t key)
{
    return &buckets[(key >> 32) % COUNT(buckets)];
}

uint64_t known_key(const Module *module)
{
    return hash_string(hash_number(HASH_START, module_end(module)), module->name);
}

Known *known_find(uint64_t key)
{
    Known *known = *bucket_of(key);
    while (known && known->key != key)
        known = known->next;
    return known;
}

void known_add(Known *known)
{
    Known *_Atomic *bucket = bucket_of(known->key);
    known->next = *bucket;
    while (!atomic_compare_exchange_weak(bucket, &known->next, known))
        continue;
}
