/* An API's errors in a line, whoever has printed it. */
#pragma once

#include "analyzer/engine/log/log.h"
#include "core/errors.h"

bool line_speaks_of(const Line *line, ApiId api);
/* The API whose error a line reports, or API_COUNT when it does not say. */
ApiId line_api(const Line *line);

/* For a line that has `name`, one of the error's, at `line->at`. */
void log_error_name(Log *log, const Line *line, const GpuError *error, const char *name);
void log_error_message(Log *log, const Line *line, const GpuError *error);
/* A failure that nothing else in the log explains must not pass for a healthy run. */
void log_failure(Log *log, const Line *line);
