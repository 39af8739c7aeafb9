#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static bool has_forked(const Incident *incident)
{
    return FACTS(incident->process, process)->forked_after_init;
}

static bool has_sign(const Incident *incident)
{
    return process_has_sign(incident->process, CAUSE_FORK_AFTER_INIT);
}

static bool may_have_forked(const Incident *incident)
{
    return !incident->process->traits.never_forks;
}

static const ErrorRow errors[] = {
    {IN_CUDA_OR_HIP, CU_NOT_INITIALIZED, CONFIRMED(RANK_CERTAIN), has_forked},
    {IN_CUDA_OR_HIP, CU_NOT_INITIALIZED, LIKELY(RANK_PROGRAM), has_sign},
    {IN_CUDA_OR_HIP, CU_NOT_INITIALIZED, CANDIDATE(ASK_RUN), may_have_forked},
};

static const SignRow signs[] = {
    {"cannot re-initialize cuda in forked", SIGN_SURE,
     "RuntimeError: Cannot re-initialize CUDA in forked subprocess."},
};

const Cause cause_fork_after_init = {
    .id = "fork-after-init",
    .severity = SEVERITY_ERROR,
    .summary = "a forked child uses a GPU driver that its parent had initialised",
    .explanation = "A driver does not survive fork, and gives error 3 in the child. Even counting "
                   "the GPUs in the parent can initialise it.",
    .fix = "start workers with exec (in Python, the spawn start method), or touch the GPU only "
           "after forking",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
