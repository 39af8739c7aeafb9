#include "analyzer/engine/findings/finding.h"

static void rule(const Inquiry *inquiry)
{
    const char *limit = inquiry->process->limit;
    if (limit)
        finding_clue_about(finding_open(inquiry, CONFIDENCE_CONFIRMED, ""), "limit", limit, limit);
}

const Cause cause_limit_reached = {
    .id = "limit-reached",
    .severity = SEVERITY_ERROR,
    .summary = "the input is past one of gpuguard's limits, so part of it was not examined",
    .explanation =
        "gpuguard bounds what one process or log can make it hold, far above what a real one has. "
        "What lies past a limit may be a failure, so such an input never counts as fine.",
    .fix = "split the input, and diagnose each part",
    .rule = rule,
};
