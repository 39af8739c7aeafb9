#pragma once

#include "analyzer/engine/log/log.h"

/* Puts the line's GPU variables into `variables`: NAME=value, or NAME:value as Go prints a map,
 * where an empty one is unset. */
void log_variables(Log *log, const Line *line, Pairs *variables);
