/* The finding for rejected code that the command is not shown to need. */
#pragma once

#include "analyzer/engine/findings/finding.h"

/* Opens it, apart from the error of the same `key`, with the start of its fix. `name` is what users
 * call the library. */
Finding *open_unneeded(const Inquiry *inquiry, const GpuRecord *record, const char *key,
                       const char *name, Reason reason);
/* Whether it is such a finding, and one of the others shows the need after all. */
bool unneeded_is_overruled(const Finding *finding, const Findings *others);
