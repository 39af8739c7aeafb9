/* PTX that the driver compiles, and its cache. */
#pragma once

#include "analyzer/engine/evidence/process.h"

bool jit_uses_ptx(const Process *process);
/* Why compiled PTX will not be there next time, or NULL. */
const char *jit_cache_fault(const Process *process);
