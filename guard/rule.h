/* The rule for hiding a GPU. It takes two proofs: that the program's code cannot run there, which
 * the tables predict and the driver confirms, and that this command needs that code. */
#pragma once

#include "core/program.h"
#include "core/programs/profile.h"

typedef enum {
    ACTION_NONE, /* the tables have nothing against it */
    ACTION_HIDE,
    /* The tables reject it, and it stays visible because: */
    ACTION_KEEP_OBSERVING,
    ACTION_KEEP_INTERPRETER,
    ACTION_KEEP_SHARED,
    ACTION_KEEP_UNNEEDED,
    ACTION_KEEP_NUMBERED,
    ACTION_KEEP_FILTERED,
    ACTION_KEEP_ACCEPTED,
    ACTION_KEEP_UNCONFIRMED,
    ACTION_KEEP_MASK,
    ACTION_COUNT
} Action;
extern const char *const action_names[ACTION_COUNT];
/* Why a GPU that the tables reject was kept, as a clause. */
const char *action_clause(Action action);

/* What shows that the command needs the code. */
typedef enum { NEED_NONE, NEED_KNOWN, NEED_DECLARED, NEED_FAILED, NEED_COUNT } Need;
extern const char *const need_names[NEED_COUNT];

/* A program's own code, and its kernel library, are needed or not each by itself. */
typedef enum { PART_CODE, PART_KERNELS, PART_COUNT } Part;

/* How the same command failed before. */
typedef struct {
    uint64_t command; /* a hash */
    uint32_t parts;   /* a bit for each Part that it failed in */
    uint32_t count;
    uint64_t gpus[GPU_MAX]; /* those that could not run it, by gpu_hash */
} PastFailure;

/* All that is known of a command's need. Starts as {0}, which shows none. */
typedef struct {
    bool observing; /* nothing may be hidden, whatever the need */
    Stance stance;
    bool declared[PART_COUNT];
    PastFailure failure;
} Demand;

/* The same from one boot to the next. */
uint64_t gpu_hash(const Gpu *gpu);
bool failure_has_gpu(const PastFailure *failure, const Gpu *gpu);
/* Whether a GPU that cannot run that part could be hidden for this command. */
bool demand_may_hide(const Demand *demand, const Program *program, Part part);

typedef enum { ANSWER_NONE, ANSWER_ACCEPTED, ANSWER_REFUSED } AnswerKind;

/* What the real driver did with a container. */
typedef struct {
    AnswerKind kind;
    int error; /* or ANSWER_ABORTED */
} Answer;
enum { ANSWER_ABORTED = -1 };

/* Asks the driver to load one container of `set` on `gpu`. With no library and set, it asks the
 * kernel library to start there. */
typedef Answer Asker(void *context, const Gpu *gpu, const Library *library, const CodeSet *set);

/* What a ruling rests on. With no `ask`, nothing is confirmed and so nothing is hidden. */
typedef struct {
    const Program *program;
    const Machine *machine;
    const Demand *demand;
    Asker *ask;
    void *context;
} Hearing;

typedef struct {
    Action action;
    Need need;
    Judgement judgement;
    const Library *library; /* NULL when the reason is REASON_ROCBLAS */
    Answer answer;
} Ruling;

Ruling rule_on(const Hearing *hearing, const Gpu *gpu);
/* Whether the program would be better off without this GPU, hidden or not. */
bool ruling_rejects(const Ruling *ruling);
/* Whether nothing keeps this GPU visible but that no need has been shown. */
bool ruling_awaits_need(const Ruling *ruling);
