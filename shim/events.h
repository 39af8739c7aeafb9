/* What the shim has found out, put into the trace and, where it is due, onto standard error. */
#pragma once

#include "guard/plan.h"

void trace_driver(Vendor vendor, const char *path, const Driver *driver);
/* `version` is "" when only a lower bound is known. */
void trace_runtime(const char *path, int level, const char *version);
void trace_library(const Library *library);
void trace_rocblas(const Rocblas *rocblas);
void trace_gpus(const Machine *machine);
void trace_probe(const Probe *probe);
/* The rulings, the variables, and one line for each GPU that is hidden or should be. */
void trace_plan(const Plan *plan, const Program *program);

/* Adds the fields that describe `code`. */
void event_code(Text *event, const Code *code);
