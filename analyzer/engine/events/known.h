/* A saved survey may have code of a vendor that only a newer gpuguard knows. */
#pragma once

#include "analyzer/base/support.h"

typedef enum { SUBJECT_NONE } Subject;

/* The object, for code_from_json; the caller releases it. The first vendor whose code that leaves
 * out is described in `foreign`. */
json_t *known_part(const json_t *object, Subject subject, char **foreign);
