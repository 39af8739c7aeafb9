#include "analyzer/engine/events/pairs.h"

#include "analyzer/base/support.h"

#include <stdlib.h>

static Pair *find(Pairs pairs, const char *name)
{
    EACH (pair, pairs.items, pairs.count)
        if (string_equal(pair->name, name))
            return (Pair *)pair;
    return NULL;
}

const char *pairs_string(Pairs pairs, const char *name)
{
    const Pair *pair = find(pairs, name);
    return pair ? pair->string : NULL;
}

int64_t pairs_number(Pairs pairs, const char *name)
{
    const Pair *pair = find(pairs, name);
    return pair ? pair->number : 0;
}

void pairs_set(Pairs *pairs, const char *name, const char *string)
{
    Pair *pair = find(*pairs, name);
    if (!pair) {
        Pair *items = (Pair *)pairs->items;
        pair = LIST_ADD(items, pairs->count);
        pair->name = must(strdup(name));
        pairs->items = items;
    }
    string_replace((char **)&pair->string, string);
}

void pairs_add_missing(Pairs *pairs, Pairs from)
{
    EACH (pair, from.items, from.count)
        if (!find(*pairs, pair->name))
            pairs_set(pairs, pair->name, pair->string);
}

static void pair_free(const Pair *pair)
{
    free((char *)pair->name);
    free((char *)pair->string);
}

void pairs_remove(Pairs *pairs, const char *name)
{
    Pair *pair = find(*pairs, name);
    if (!pair)
        return;
    pair_free(pair);
    pairs->count--;
    memmove(pair, pair + 1, (pairs->count - (size_t)(pair - pairs->items)) * sizeof *pair);
}

void pairs_free(Pairs *pairs)
{
    EACH (pair, pairs->items, pairs->count)
        pair_free(pair);
    free((Pair *)pairs->items);
    *pairs = (Pairs){0};
}
