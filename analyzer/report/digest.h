/* Boils each process down to events that give the same findings. What can repeat without end is
 * written from the evidence, with counts; the rest passes through. */
#pragma once

#include "analyzer/engine/evidence/process.h"
#include "analyzer/report/report.h"

/* Starts as {0}. */
typedef struct {
    Report report;
    json_t *library_index, *process_index; /* from content to position; the second within a run */

    /* The process that is being read. */
    ReportProcess kept;
    Process process;
    size_t samples;
} Digest;

Sink digest_sink(Digest *digest);
/* Frees the rest of the digest. */
Report digest_finish(Digest *digest);
