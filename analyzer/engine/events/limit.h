#pragma once

#include "core/base.h"

/* Whether there may be one more than `count`. If not, `limit` gets the words for a limit event, as
 * in "more than 256 GPUs", unless it is set. */
bool has_room(char **limit, size_t count, size_t most, const char *things);
