/* The output formats of a diagnosis. */
#pragma once

#include "analyzer/diagnosis.h"
#include "analyzer/options.h"

void render_findings_text(const Findings *findings, bool name_hosts, FILE *out);
void render_diagnosis_text(const Diagnosis *diagnosis, FILE *out);

json_t *findings_json(const Findings *findings);
json_t *diagnosis_json(const Diagnosis *diagnosis);

/* Adds how the program fares on this GPU: "hidden", or "native (cuda_v12/libggml-cuda.so)". */
void row_describe_outcome(const GpuRow *row, Text *into);
/* The last folder and the name: enough to tell one backend from another. */
const char *path_tail(const char *path);
/* Whether `out` is a terminal that may be given colours. */
bool wants_colour(FILE *out);

/* As text or JSON. */
void render_diagnosis(const Diagnosis *diagnosis, Format format, FILE *out);
