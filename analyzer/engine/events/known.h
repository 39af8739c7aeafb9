/* An event may be of a vendor, a call or a finding that only a newer gpuguard knows. */
#pragma once

#include "analyzer/base/support.h"
#include "core/machine.h"

/* What an event means nothing without. */
typedef enum { SUBJECT_NONE, SUBJECT_VENDOR, SUBJECT_CALL, SUBJECT_CAUSE } Subject;

/* The event without the code of unknown vendors, or NULL when its subject is unknown; the caller
 * releases it. The first unknown thing is described in `foreign`, unless that is set. */
json_t *known_part(const json_t *event, Subject subject, char **foreign);
/* API_COUNT for a function of no known API. */
ApiId api_of_call(const char *name);
