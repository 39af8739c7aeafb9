/* The rule for hiding a GPU: the tables predict, and the driver confirms. */
#pragma once

#include "core/program.h"

typedef enum {
    ACTION_NONE, /* the tables have nothing against it */
    ACTION_HIDE,
    /* The tables reject it, and it stays visible because: */
    ACTION_KEEP_OBSERVING,
    ACTION_KEEP_INTERPRETER,
    ACTION_KEEP_SHARED,
    ACTION_KEEP_OTHER_CODE,
    ACTION_KEEP_ACCEPTED,
    ACTION_KEEP_UNCONFIRMED,
    ACTION_KEEP_MASK,
    ACTION_COUNT
} Action;
extern const char *const action_names[ACTION_COUNT];
/* Why a GPU that the tables reject was kept, as a clause. */
const char *action_clause(Action action);

typedef enum { ANSWER_NONE, ANSWER_ACCEPTED, ANSWER_REFUSED } AnswerKind;

/* What the real driver did with a container. */
typedef struct {
    AnswerKind kind;
    int error; /* or ANSWER_ABORTED */
} Answer;
enum { ANSWER_ABORTED = -1 };

/* Asks the driver to load one container of `set` on `gpu`; with no library and set, asks rocBLAS.
 */
typedef Answer Asker(void *context, const Gpu *gpu, const Library *library, const CodeSet *set);

typedef struct {
    Action action;
    Judgement judgement;
    const Library *library; /* NULL when the reason is REASON_ROCBLAS */
    Answer answer;
} Ruling;

/* Rules on one GPU. With no `ask`, nothing is confirmed and so nothing is hidden. */
Ruling guard_rule(const Program *program, const Machine *machine, const Gpu *gpu, Asker *ask,
                  void *context);
/* Whether the program would be better off without this GPU, hidden or not. */
bool ruling_rejects(const Ruling *ruling);
