/* Whether code runs on a GPU under a driver. Pure, and shared by the shim and every command, so
 * that they cannot disagree. What lies past the end of a table is unknown, never incompatible. */
#pragma once

#include "core/code.h"

typedef enum {
    VERDICT_NO_CODE, /* there is no code for this vendor to judge */
    VERDICT_NATIVE,
    VERDICT_JIT,
    VERDICT_UNKNOWN,
    VERDICT_PARTIAL,
    VERDICT_INCOMPATIBLE,
    VERDICT_COUNT
} Verdict;
extern const char *const verdict_names[VERDICT_COUNT];

typedef enum {
    REASON_NONE,
    /* Why code is refused. */
    REASON_NO_TARGET,
    REASON_PTX_VERSION,
    REASON_COMPRESSION,
    REASON_RUNTIME_VERSION,
    REASON_ROCBLAS,
    /* Why the outcome is unknown. */
    REASON_UNREAD_CODE,
    REASON_PAST_TABLES,
    REASON_DRIVER_CHOICE,
    REASON_COUNT
} Reason;

/* A clause such as "it has no code for this GPU", where "it" is the library. */
const char *reason_clause(Reason reason);

typedef struct {
    Verdict verdict;
    Reason reason;
    int level_needed; /* the lowest driver level that runs all that fits the GPU; 0 for any */
    uint32_t running, refused, unknown; /* containers */
    const Image *image; /* the one that runs, or that the reason is about; may be NULL */
} Judgement;

/* A driver whose level is 0 is taken to be new enough. */
Judgement judge(const Code *code, const Gpu *gpu, const Driver *driver);
/* The judgement of a program that needs both `a` and `b`. */
Judgement judgement_join(Judgement a, Judgement b);

/* One set of containers. It fills in everything but the counts. */
Judgement judge_set(const CodeSet *set, const Gpu *gpu, const Driver *driver);
