#include "guard/rule.h"

#include "core/scan.h"

const char *const action_names[ACTION_COUNT] = {
    "none",        "hidden",          "kept-observing", "kept-interpreter",
    "kept-shared", "kept-other-code", "kept-accepted",  "kept-unconfirmed",
    "kept-mask"};

const char *action_clause(Action action)
{
    static const char *const clauses[ACTION_COUNT] = {
        [ACTION_NONE] = "nothing speaks against it",
        [ACTION_HIDE] = "it is hidden",
        [ACTION_KEEP_OBSERVING] = "gpuguard was only observing",
        [ACTION_KEEP_INTERPRETER] = "this program can load or compile more code later",
        [ACTION_KEEP_SHARED] = "MIG or MPS is in use",
        [ACTION_KEEP_OTHER_CODE] = "other code among the program's data may run on it",
        [ACTION_KEEP_ACCEPTED] = "the driver accepts the code all the same",
        [ACTION_KEEP_UNCONFIRMED] = "the driver could not be asked to confirm it",
        [ACTION_KEEP_MASK] = "the device list could not be narrowed safely",
    };
    return clauses[action];
}

/* A library can also keep containers among its data, and load them by hand. */
static bool has_other_code(const Library *library, const Gpu *gpu, const Driver *driver)
{
    Source source;
    if (!source_open(library->path, &source))
        return false;
    Code prelink = {0};
    Code elsewhere = {0};
    scan_unregistered(&source, &prelink, &elsewhere);
    const Verdict verdict = judge(&elsewhere, gpu, driver).verdict;
    code_free(&prelink);
    code_free(&elsewhere);
    source_close(&source);
    return verdict != VERDICT_NO_CODE && verdict != VERDICT_INCOMPATIBLE;
}

/* The driver must refuse one container of every set. */
static Answer confirm(const Program *program, const Gpu *gpu, Asker *ask, void *context)
{
    Answer answer = {ANSWER_NONE, 0};
    EACH (library, program->libraries, program->count)
        EACH (set, library->code.sets, library->own ? library->code.count : 0) {
            if (set->api != gpu->api || set->empty)
                continue;
            answer = ask(context, gpu, library, set);
            if (answer.kind != ANSWER_REFUSED)
                return answer;
        }
    return answer;
}

static Action action_after(const Program *program, AnswerKind answer)
{
    if (answer == ANSWER_ACCEPTED)
        return ACTION_KEEP_ACCEPTED;
    if (program->interpreter[0])
        return ACTION_KEEP_INTERPRETER;
    return answer == ANSWER_REFUSED ? ACTION_HIDE : ACTION_KEEP_UNCONFIRMED;
}

static Ruling rule_on_code(const Program *program, const Machine *machine, const Gpu *gpu,
                           Asker *ask, void *context)
{
    Ruling ruling = {0};
    ruling.judgement = program_judge(program, gpu, &machine->driver, &ruling.library);
    if (ruling.judgement.verdict != VERDICT_INCOMPATIBLE)
        return ruling;

    ruling.action = ACTION_KEEP_OTHER_CODE;
    EACH (library, program->libraries, program->count)
        if (library->own && library->code.count && has_other_code(library, gpu, &machine->driver))
            return ruling;
    ruling.action = ACTION_KEEP_OBSERVING;
    if (!ask)
        return ruling;
    ruling.action = ACTION_KEEP_SHARED;
    EACH (any, machine->gpus, machine->count)
        if (any->shared)
            return ruling;

    ruling.answer = confirm(program, gpu, ask, context);
    ruling.action = action_after(program, ruling.answer.kind);
    return ruling;
}

Ruling guard_rule(const Program *program, const Machine *machine, const Gpu *gpu, Asker *ask,
                  void *context)
{
    const Ruling on_code = rule_on_code(program, machine, gpu, ask, context);
    const Coverage coverage = rocblas_coverage(&program->rocblas, gpu);
    if (on_code.action == ACTION_HIDE || coverage < COVERAGE_FAMILY)
        return on_code;

    Ruling ruling = {.action = ACTION_KEEP_OBSERVING,
                     .judgement = {.verdict = VERDICT_INCOMPATIBLE, .reason = REASON_ROCBLAS}};
    if (ask && coverage == COVERAGE_FAMILY)
        ruling.answer = ask(context, gpu, NULL, NULL);
    if (ask)
        ruling.action = action_after(program, coverage == COVERAGE_LACKING ? ANSWER_REFUSED
                                                                           : ruling.answer.kind);
    return ruling.action != ACTION_HIDE && ruling_rejects(&on_code) ? on_code : ruling;
}

bool ruling_rejects(const Ruling *ruling)
{
    return ruling->action != ACTION_NONE && ruling->action != ACTION_KEEP_ACCEPTED &&
           ruling->action != ACTION_KEEP_OTHER_CODE;
}
