#include "analyzer/engine/findings/finding.h"

const Cause cause_cause_unknown = {
    .id = "cause-unknown",
    .severity = SEVERITY_ERROR,
    .summary = "the log shows a failure, but not its cause",
    .explanation =
        "The log has an error line that names no cause gpuguard knows, and too few facts to work "
        "one out. The fault may also lie after start-up, in the program's own kernels.",
    .fix = "record the failure with: gpuguard run -- COMMAND",
    .only_when_unexplained = true,
};
