/* Words about a diagnosis that several formats print. */
#pragma once

#include "analyzer/engine/diagnosis.h"

/* Adds the GPU, its driver, and how each backend fares on it. */
void row_describe(const GpuRow *row, Text *into);
void hosts_describe(json_t *hosts, Text *into);
/* The sentence that ends a diagnosis without a problem, or "". */
const char *diagnosis_closing(const Diagnosis *diagnosis);
/* The last folder and the name: enough to tell one backend from another. */
const char *path_tail(const char *path);
