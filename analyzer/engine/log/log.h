/* Reads what reporters paste, and turns it into the events of one process.
 *
 * Each file here has a table of patterns. A pattern is lower-case text in which * stands for
 * anything; it may match anywhere in a line, and its first four characters must be literal. */
#pragma once

#include "analyzer/engine/events/sink.h"
#include "analyzer/engine/findings/finding.h"
#include "analyzer/engine/log/line.h"
#include "analyzer/sources/input/lines.h"

/* Returns the number of lines. */
size_t log_read(Lines *lines, const Sink *sink);

/* The rest is shared among the files of this folder. */

typedef enum { SOURCE_GGML, SOURCE_OLLAMA, SOURCE_TOOL, SOURCE_OTHER, SOURCE_COUNT } GpuSource;

typedef struct {
    Gpu gpu;
    char labels[SOURCE_COUNT][48]; /* its number or id in each kind of listing */
} LoggedGpu;

/* A sign of one cause, or an error number. */
typedef struct {
    const char *cause; /* NULL for an error */
    Confidence confidence;
    int number;
    int api;          /* -1 when the line does not say */
    bool at_start_up; /* a later line that shows a working GPU undoes it */
    bool skipped;     /* it is about a GPU that the program passes over */
    char quote[256];
} Remark;

enum { LOGGED_GPU_MAX = 32, REMARK_MAX = 64 };

typedef struct {
    LoggedGpu gpus[LOGGED_GPU_MAX];
    size_t gpu_count;
    Remark remarks[REMARK_MAX];
    size_t remark_count;
    Driver drivers[API_COUNT];
    int runtime_level;
    json_t *variables, *handed_variables;
    Text targets;      /* what the program was built for, separated by spaces */
    const char *built; /* "PyTorch" or "ggml" */
    Rocblas rocblas;
    char ollama[24]; /* its version, or "0" when that is not logged */
    bool api_seen[API_COUNT];
    char library_version[24]; /* TensorFlow logs it, and then the kernel module's */
    bool signalled, gpu_worked, failed, new_ollama, wsl, windows, jetson, container;
    char agent[TARGET_MAX]; /* rocminfo and rocm-smi give a GPU's facts over several lines */
} Log;

typedef struct {
    const char *pattern;
    void (*read)(Log *log, const Line *line);
} FactRow;

typedef struct {
    const char *pattern, *cause;
    Confidence confidence;
    bool at_start_up, skipped;
} SignRow;

extern const FactRow gpu_rows[], fact_rows[], error_rows[];
extern const size_t gpu_row_count, fact_row_count, error_row_count;
extern const SignRow sign_rows[];
extern const size_t sign_row_count;

/* For a line that names one of the errors in core/errors.h, by its name or else its message. */
void log_named_error(Log *log, const Line *line, size_t error, bool by_name);
void log_remark(Log *log, const Line *line, Remark remark);
/* A line has shown that a GPU works. */
void log_success(Log *log);
