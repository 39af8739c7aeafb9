#include "analyzer/engine/findings/code/cases.h"

static void unknown_code(const Inquiry *inquiry, const Case *one)
{
    if (one->judgement.verdict == VERDICT_UNKNOWN && !one->failure &&
        inquiry->process->from != FROM_LOG)
        finding_clue(open_case(inquiry, one), "doubt", "%s %s", path_name(one->path),
                     reason_clause(one->judgement.reason));
}

static void rule(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    each_case(inquiry, unknown_code);
    EACH (record, process->gpus, process->gpu_count) {
        const Library *blamed = NULL;
        const Judgement judgement = process_judge(process, record, &blamed);
        if (!blamed || record->action != ACTION_KEEP_ACCEPTED ||
            judgement.verdict != VERDICT_INCOMPATIBLE)
            continue;
        Finding *finding =
            open_case(inquiry, &(Case){record, blamed->path, &blamed->code, judgement, NULL, true});
        finding_clue(finding, "doubt", "by gpuguard's tables, %s %s", path_name(blamed->path),
                     reason_clause(judgement.reason));
    }
}

const Cause cause_compatibility_unknown = {
    .id = "compatibility-unknown",
    .severity = SEVERITY_INFO,
    .summary = "gpuguard cannot tell whether this code runs on this GPU",
    .explanation =
        "The code is of a kind that gpuguard cannot read, the GPU or target is newer than its "
        "tables, or the driver accepts what the tables reject. In doubt, a GPU stays visible.",
    .fix = "nothing, if the program works",
    .rule = rule,
};
