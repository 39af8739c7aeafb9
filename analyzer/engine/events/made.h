/* Events that more than one part of the analyzer makes. The caller releases them. */
#pragma once

#include "analyzer/base/support.h"
#include "analyzer/engine/causes/cause.h"

json_t *made_sign(CauseId cause, Confidence confidence, bool harmless, const char *text);
/* `what` was left out, as in "more than 256 GPUs". That is an error finding. */
json_t *made_limit(const char *what);
/* Whether there may be one more than `count`. If not, `limit` gets those words, unless it is set.
 */
bool has_room(char **limit, size_t count, size_t most, const char *things);
