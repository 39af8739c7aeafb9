/* An output format. Each is defined in a file of its own under formats/. */
#pragma once

#include "analyzer/engine/diagnosis.h"
#include "analyzer/gate/gate.h"
#include "analyzer/render/timeline.h"
#include "analyzer/report/report.h"

#include <stdio.h>

/* A command has the formats that can print its result, and the first of them by default. */
/* clang-format off */
#define FORMATS(X) \
    X(format_text) \
    X(format_json) \
    X(format_markdown) \
    X(format_html) \
    X(format_junit) \
    X(format_sarif) \
    X(format_perfetto)
/* clang-format on */

typedef struct {
    const Diagnosis *diagnosis;
    const Cause *recorded; /* the first error on the user's machine, or NULL */
    bool came_back;
} Replay;

/* Each printer may be left out. */
typedef struct {
    const char *name;
    bool takes_remarks; /* messages may share its stream, since no program parses it */
    void (*diagnosis)(const Diagnosis *diagnosis, FILE *out);
    void (*timeline)(const Diagnosis *diagnosis, const Timeline *timeline, FILE *out);
    void (*replay)(const Replay *replay, FILE *out);
    void (*report)(const Report *report, const Diagnosis *diagnosis, FILE *out);
    void (*survey)(const Survey *survey, FILE *out);
    void (*gate)(const Gate *gate, FILE *out);
    void (*causes)(FILE *out);
} Format;

#define FORMAT_DECLARATION(format) extern const Format format;
FORMATS(FORMAT_DECLARATION)
extern const Format *const formats[];
extern const size_t format_count;
