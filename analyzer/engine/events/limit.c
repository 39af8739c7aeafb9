#include "analyzer/engine/events/limit.h"

#include "analyzer/base/support.h"

bool has_room(char **limit, size_t count, size_t most, const char *things)
{
    if (count >= most && !*limit)
        *limit = string_new("more than %zu %s", most, things);
    return count < most;
}
