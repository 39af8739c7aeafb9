#include "analyzer/engine/findings/finding.h"

const Cause cause_support_lost = {
    .id = "support-lost",
    .severity = SEVERITY_ERROR,
    .summary = "this build no longer runs where the baseline did",
    .explanation = "gpuguard check --baseline found a GPU and driver that the older build served "
                   "and this one does not.",
    .fix = "restore the architecture, codec or runtime version; if the loss is meant, replace the "
           "baseline",
};
