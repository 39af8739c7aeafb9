#include "analyzer/engine/dialects/dialects.h"

#define DIALECT_ADDRESS(dialect) &dialect,
const Dialect *const dialects[] = {DIALECTS(DIALECT_ADDRESS)};
const size_t dialect_count = COUNT(dialects);

Traits dialects_traits(const LogEvent *facts)
{
    Traits traits = {0};
    EACH (dialect, dialects, dialect_count)
        if ((*dialect)->add_traits)
            (*dialect)->add_traits(facts, &traits);
    return traits;
}
