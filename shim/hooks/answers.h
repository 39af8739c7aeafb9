/* Gives a driver its device list by answering its own calls of getenv. The environment is never
 * changed, so no child can inherit the list and no thread's setenv is disturbed. */
#pragma once

#include "core/api.h"

/* Stands in for getenv in the API's runtime libraries, and in the one that holds `function`. False
 * when none of them calls it. */
bool answers_prepare(ApiId api, const void *function);
/* From now until answers_end, they get this "NAME=value". It is copied. */
void answers_begin(ApiId api, const char *assignment);
/* Returns whether they have asked for it. */
bool answers_end(ApiId api);
