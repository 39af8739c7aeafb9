/* What several dialects read of HIP in a log. */
#pragma once

#include "analyzer/engine/log/log.h"

/* The first gfx target in the line; of length 0 when it has none. */
Group line_gfx(const Line *line);
