#include "guard/rule.h"

#include "core/hash.h"

const char *const action_names[ACTION_COUNT] = {
    "none",          "hidden",           "kept-observing", "kept-interpreter",
    "kept-shared",   "kept-unneeded",    "kept-numbered",  "kept-filtered",
    "kept-accepted", "kept-unconfirmed", "kept-mask"};
const char *const need_names[NEED_COUNT] = {"none", "known", "declared", "failed"};

const char *action_clause(Action action)
{
    static const char clauses[ACTION_COUNT][56] = {
        [ACTION_NONE] = "nothing speaks against it",
        [ACTION_HIDE] = "it is hidden",
        [ACTION_KEEP_OBSERVING] = "gpuguard was only observing",
        [ACTION_KEEP_INTERPRETER] = "this program can load or compile more code later",
        [ACTION_KEEP_SHARED] = "MIG or MPS is in use",
        [ACTION_KEEP_UNNEEDED] = "this command may not need that code",
        [ACTION_KEEP_NUMBERED] = "this command goes by the GPUs' numbers",
        [ACTION_KEEP_FILTERED] = "the program passes over such a GPU by itself",
        [ACTION_KEEP_ACCEPTED] = "the driver accepts the code all the same",
        [ACTION_KEEP_UNCONFIRMED] = "the driver could not be asked to confirm it",
        [ACTION_KEEP_MASK] = "the device list could not be narrowed safely",
    };
    return clauses[action];
}

/* The kernel and the runtime may spell a target's features differently. */
uint64_t gpu_hash(const Gpu *gpu)
{
    const uint64_t place = hash_string(hash_string(HASH_START, gpu->uuid), gpu->pci);
    return hash_bytes(place, gpu->target, strcspn(gpu->target, api_of(gpu->api)->variant_marks));
}

bool failure_has_gpu(const PastFailure *failure, const Gpu *gpu)
{
    const uint64_t identity = gpu_hash(gpu);
    EACH (failed, failure->gpus, failure->count)
        if (*failed == identity)
            return true;
    return false;
}

bool demand_may_hide(const Demand *demand, const Program *program, Part part)
{
    if (demand->observing || program->interpreter[0] || demand->stance == STANCE_FILTERS)
        return false;
    return demand->stance == STANCE_NEEDS || demand->declared[part] ||
           demand->failure.parts & 1U << part;
}

static Need need_for(const Demand *demand, Part part, const Gpu *gpu)
{
    if (demand->stance == STANCE_FILTERS)
        return NEED_NONE;
    if (demand->stance == STANCE_NEEDS)
        return NEED_KNOWN;
    if (demand->declared[part])
        return NEED_DECLARED;
    const bool failed =
        demand->failure.parts & 1U << part && failure_has_gpu(&demand->failure, gpu);
    return failed ? NEED_FAILED : NEED_NONE;
}

/* Why the GPU stays whatever the driver would say; ACTION_HIDE when it is for the driver to say. */
static Action first_doubt(const Hearing *hearing, Need need)
{
    const Demand *demand = hearing->demand;
    if (demand->stance == STANCE_FILTERS)
        return ACTION_KEEP_FILTERED;
    if (demand->observing)
        return ACTION_KEEP_OBSERVING;
    EACH (any, hearing->machine->gpus, hearing->machine->count)
        if (any->shared)
            return ACTION_KEEP_SHARED;
    if (hearing->program->interpreter[0])
        return ACTION_KEEP_INTERPRETER;
    if (need == NEED_NONE)
        return demand->stance == STANCE_NUMBERS ? ACTION_KEEP_NUMBERED : ACTION_KEEP_UNNEEDED;
    return hearing->ask ? ACTION_HIDE : ACTION_KEEP_UNCONFIRMED;
}

/* The driver must refuse one container of every set. */
static Answer confirm(const Hearing *hearing, const Gpu *gpu)
{
    Answer answer = {ANSWER_NONE, 0};
    EACH (library, hearing->program->libraries, hearing->program->count)
        EACH (set, library->code.sets, library->code.count) {
            if (!library->own || set->api != gpu->api || set->empty)
                continue;
            answer = hearing->ask(hearing->context, gpu, library, set);
            if (answer.kind != ANSWER_REFUSED)
                return answer;
        }
    return answer;
}

static Action action_after(Answer answer)
{
    if (answer.kind == ANSWER_ACCEPTED)
        return ACTION_KEEP_ACCEPTED;
    return answer.kind == ANSWER_REFUSED ? ACTION_HIDE : ACTION_KEEP_UNCONFIRMED;
}

static Ruling rule_on_code(const Hearing *hearing, const Gpu *gpu)
{
    Ruling ruling = {0};
    ruling.judgement =
        program_judge(hearing->program, gpu, &hearing->machine->driver, &ruling.library);
    if (ruling.judgement.verdict != VERDICT_INCOMPATIBLE)
        return ruling;
    ruling.need = need_for(hearing->demand, PART_CODE, gpu);
    ruling.action = first_doubt(hearing, ruling.need);
    if (ruling.action == ACTION_HIDE) {
        ruling.answer = confirm(hearing, gpu);
        ruling.action = action_after(ruling.answer);
    }
    return ruling;
}

/* A folder with nothing of the GPU's family is proof enough. */
static Ruling rule_on_kernels(const Hearing *hearing, const Gpu *gpu, Coverage coverage)
{
    Ruling ruling = {.need = need_for(hearing->demand, PART_KERNELS, gpu),
                     .judgement = {.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_ROCBLAS}};
    ruling.action = first_doubt(hearing, ruling.need);
    if (ruling.action == ACTION_HIDE && coverage == COVERAGE_FAMILY) {
        ruling.answer = hearing->ask(hearing->context, gpu, NULL, NULL);
        ruling.action = action_after(ruling.answer);
    }
    return ruling;
}

Ruling rule_on(const Hearing *hearing, const Gpu *gpu)
{
    const Ruling on_code = rule_on_code(hearing, gpu);
    const Coverage coverage = program_kernel_coverage(hearing->program, gpu);
    if (on_code.action == ACTION_HIDE || coverage < COVERAGE_FAMILY)
        return on_code;
    const Ruling on_kernels = rule_on_kernels(hearing, gpu, coverage);
    return on_kernels.action != ACTION_HIDE && ruling_rejects(&on_code) ? on_code : on_kernels;
}

bool ruling_rejects(const Ruling *ruling)
{
    return ruling->action != ACTION_NONE && ruling->action != ACTION_KEEP_ACCEPTED &&
           ruling->action != ACTION_KEEP_FILTERED;
}

bool ruling_awaits_need(const Ruling *ruling)
{
    return ruling->action == ACTION_KEEP_UNNEEDED || ruling->action == ACTION_KEEP_NUMBERED;
}
