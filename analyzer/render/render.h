/* The output formats of a diagnosis. */
#pragma once

#include "analyzer/commands/options.h"
#include "analyzer/engine/diagnosis.h"

void render_findings_text(const Findings *findings, bool name_hosts, FILE *out);
void render_diagnosis_text(const Diagnosis *diagnosis, FILE *out);

json_t *findings_json(const Findings *findings);
json_t *diagnosis_json(const Diagnosis *diagnosis);

/* Adds the GPU, its driver, and how each backend fares on it. */
void row_describe(const GpuRow *row, Text *into);
void hosts_describe(json_t *hosts, Text *into);
/* The sentence that ends a diagnosis without a problem, or "". */
const char *diagnosis_closing(const Diagnosis *diagnosis);
/* The last folder and the name: enough to tell one backend from another. */
const char *path_tail(const char *path);
/* Whether `out` is a terminal that may be given colours. */
bool wants_colour(FILE *out);

/* As text or JSON. */
void render_diagnosis(const Diagnosis *diagnosis, Format format, FILE *out);
