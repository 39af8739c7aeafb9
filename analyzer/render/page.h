/* One self-contained HTML page. It has no script, and its policy forbids any and all fetching. */
#pragma once

#include "analyzer/engine/diagnosis.h"
#include "analyzer/render/timeline.h"

void page_begin(FILE *out, const char *title, const char *lead);
void page_findings(const Findings *findings, FILE *out);
void page_end(FILE *out);

void page_diagnosis(const Diagnosis *diagnosis, const Timeline *timeline, FILE *out);
