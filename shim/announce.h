/* What the shim has found out, put into the trace and, where it is due, onto standard error. */
#pragma once

#include "guard/plan.h"

void announce_driver(ApiId api, const char *path, const Driver *driver);
void announce_runtime(const char *path, int level, const char *version);
void announce_library(const Library *library);
/* Gives a line to each GPU that is hidden, or should be. */
void announce_plan(const Plan *plan, const Program *program, const Probe *probe);
/* Records the host, once, and says what the error means where that is plain. */
void announce_init_failure(ApiId api, int result);
