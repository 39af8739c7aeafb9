/* Events that more than one part of the analyzer makes. The caller releases them. */
#pragma once

#include "analyzer/base/support.h"
#include "analyzer/engine/causes/cause.h"

json_t *made_sign(CauseId cause, Confidence confidence, bool harmless, const char *text);
/* `what` was left out, as in "more than 256 GPUs". */
json_t *made_limit(const char *what);
