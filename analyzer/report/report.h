/* A report: the events that matter from a run, in one JSON file. docs/trace-format.md has its form.
 */
#pragma once

#include "analyzer/engine/diagnosis.h"

enum { REPORT_FORMAT = 1, REPORT_MAX_BYTES = 8 << 20 };

/* Gathers a report from events. Starts as {0}. */
typedef struct {
    json_t *runs;      /* [[process, ...], ...], where a process is an array of events */
    json_t *libraries; /* the "library" events, each once; a process refers to them by position */

    json_t *library_index, *process_index; /* from content to position */
    json_t *run, *events;
    Process process;
    size_t samples;
} Digest;

Sink digest_sink(Digest *digest);
/* The report's document, without its findings. Frees the digest. */
json_t *digest_finish(Digest *digest);

/* Replaces user names, home paths, host names and GPU UUIDs with consistent stand-ins. */
void report_redact(json_t *report);
