/* Findings: a cause, how sure it is, the evidence for it, and one thing to do. */
#pragma once

#include "analyzer/engine/evidence/process.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_INFO, SEVERITY_COUNT } Severity;
extern const char *const severity_names[SEVERITY_COUNT];

typedef struct Cause Cause;

typedef struct {
    char label[16];
    char *subject; /* lines of one label and subject are the same line, seen from two processes */
    char *text;
} Clue;

typedef struct {
    const Cause *cause;
    char *key; /* tells it from other findings of its cause, and is the same on every host */
    Severity severity;
    Confidence confidence;
    Text summary, fix; /* when left empty, the cause's own */
    Clue *clues;
    size_t clue_count;
    json_t *hosts; /* as the keys of an object */
    unsigned processes;
    int64_t weight;       /* of two equally sure sightings, the weightier one gives the summary */
    bool dropped;         /* findings_merge leaves it out */
    bool unless_gpu_used; /* it is dropped when any process of the run had a GPU */

    /* Set when another backend of the program, if it serves the GPU, makes this harmless. */
    char *backend;
    char *backend_gpu; /* NULL for any GPU */
} Finding;

typedef struct {
    Finding *items;
    size_t count;
} Findings;

/* What a rule is given. It adds findings for `cause`, and may look at those before it. */
typedef struct {
    const Process *process;
    const Cause *cause;
    Findings *findings;
} Inquiry;

struct Cause {
    const char *id;
    Severity severity;
    void (*rule)(const Inquiry *inquiry);
    const char *summary, *explanation, *fix;
};

/* In the order of a diagnosis: causes before their symptoms. */
extern const Cause causes[];
extern const size_t cause_count;
const Cause *cause_find(const char *id);

/* The finding of the inquiry's cause with this key, made if need be. It stays valid until the
 * next one is made. */
Finding *finding_open(const Inquiry *inquiry, Confidence confidence, const char *key);
void finding_clue(Finding *finding, const char *label, const char *format, ...) PRINTF(3, 4);
void finding_clue_about(Finding *finding, const char *label, const char *subject, const char *text);
bool finding_has_clue(const Finding *finding, const char *label);
const char *finding_summary(const Finding *finding);
const char *finding_fix(const Finding *finding);

/* Moves all of `from` into `into`, where one cause seen twice is one finding. */
void findings_merge(Findings *into, Findings *from);
void findings_sort(Findings *findings);
/* The number with this severity or a graver one. */
size_t findings_count(const Findings *findings, Severity severity);
bool findings_have(const Findings *findings, const char *id);
void findings_free(Findings *findings);
