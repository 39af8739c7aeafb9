#include "analyzer/engine/findings/finding.h"

static void rule(const Inquiry *inquiry)
{
    const char *problem = FACTS(inquiry->process, rocm)->problem;
    if (*problem)
        finding_clue(finding_open(inquiry, CONFIDENCE_CONFIRMED, ""), "file", "%s", problem);
}

const Cause cause_topology_unreadable = {
    .id = "topology-unreadable",
    .severity = SEVERITY_WARNING,
    .summary = "the AMD kernel driver's description of its GPUs cannot be read",
    .explanation = "A file under /sys/class/kfd is unreadable or malformed. gpuguard then cannot "
                   "tell the GPUs apart, and hides none. ROCm reads the same files, and may lose "
                   "GPUs for the same reason.",
    .fix = "check that /sys is mounted whole and readable, and that rocminfo works",
    .rule = rule,
};
