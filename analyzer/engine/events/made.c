#include "analyzer/engine/events/made.h"

json_t *made_sign(CauseId cause, Confidence confidence, bool harmless, const char *text)
{
    return must(json_pack("{ss sb ss ss so}", "event", "sign", "harmless", harmless, "cause",
                          causes[cause]->id, "confidence", confidence_names[confidence], "text",
                          json_text(text)));
}

json_t *made_limit(const char *what)
{
    return must(json_pack("{ss so}", "event", "limit", "what", json_text(what)));
}

bool has_room(char **limit, size_t count, size_t most, const char *things)
{
    if (count >= most && !*limit)
        *limit = string_new("more than %zu %s", most, things);
    return count < most;
}
