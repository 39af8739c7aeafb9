/* The pairs of code and GPU that the findings of this folder look at. `judge` decides each. */
#pragma once

#include "analyzer/engine/findings/clues.h"

/* One piece of code on one GPU, and what the driver has said of it. */
typedef struct {
    const GpuRecord *record;
    const char *path;
    const Code *code;
    Judgement judgement;
    const Failure *failure; /* a load of it that failed, or NULL */
    bool own;
} Case;

typedef void CaseRule(const Inquiry *inquiry, const Case *one);

void each_case(const Inquiry *inquiry, CaseRule *rule);
/* The case's finding, with its clues and its outcome. The caller adds the remedy to its fix. */
Finding *open_case(const Inquiry *inquiry, const Case *one);
/* The same when its code is refused for this reason; otherwise NULL. */
Finding *open_refusal(const Inquiry *inquiry, const Case *one, Reason reason);
