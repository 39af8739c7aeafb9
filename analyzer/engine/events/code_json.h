/* Code, to and from the fields that an event or a survey gives it. */
#pragma once

#include "analyzer/base/support.h"
#include "core/code.h"

/* Leaves out the sets of an API that is not known, and returns the first one's key; or NULL. */
const char *code_from_json(const json_t *object, Code *code);
/* An object with those fields. */
json_t *code_to_json(const Code *code);
