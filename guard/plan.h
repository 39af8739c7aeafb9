/* Which GPUs to hide from a program, and the variables that do it. Changes nothing itself. */
#pragma once

#include "core/mask.h"
#include "guard/probe.h"

typedef enum {
    PLAN_ASSIGN_DEVICES,  /* CUDA_VISIBLE_DEVICES, or ROCR_VISIBLE_DEVICES */
    PLAN_ASSIGN_ORDINALS, /* the list that HIP applies after ROCr's */
    PLAN_ASSIGN_COUNT
} PlanAssignment;

typedef struct {
    Listing listing; /* the GPUs under the user's own variables */
    bool listed;
    bool too_late; /* the driver has already read its variables */
    Ruling rulings[GPU_MAX];
    Mask devices; /* each GPU's entry in the device list */

    /* ollama asked for GPU N by an ordinal that a listing had given to `substitutes[N]`. */
    bool redirected[GPU_MAX];
    Gpu substitutes[GPU_MAX];
    bool recorded; /* this is the listing that later children go by */

    /* Without the rejected GPUs. When `applies` is false, this is only advice for the user. */
    Order order;
    Text assignments[PLAN_ASSIGN_COUNT]; /* "NAME=value", or empty */
    bool applies;
} Plan;

/* Lists and rules before the driver is initialised. Leaves `listed` false when the GPUs could not
 * be listed, or when the cache already shows that the tables accept them all. */
void plan_nvidia(Plan *plan, const Program *program, Probe *probe);
/* Rules on the GPUs in `plan->listing`, when it is too late to hide one. `probe` may be NULL. */
void plan_nvidia_advice(Plan *plan, const Program *program, Probe *probe);

/* Rules on those of `all`, the topology's GPUs, that HIP shows. `probe` may be NULL. */
void plan_amd(Plan *plan, const Program *program, const Machine *all, Probe *probe);

/* Adds which GPU, why, and what moved or what to set. False when there is nothing against it. */
bool plan_describe(const Plan *plan, size_t at, Text *line);

/* The steps that both vendors share. */

/* Fills in `rulings`. */
void plan_rule(Plan *plan, const Program *program, Probe *probe);
/* Fills in `order` and `applies`. False when the user's variables are right as they are. */
bool plan_arrange(Plan *plan, const Program *program);
/* Turns every hidden GPU into one that is kept, for this reason. */
void plan_withdraw(Plan *plan, Action reason);
/* Gives up a plan whose lists cannot be written or applied. */
void plan_abandon(Plan *plan, const Program *program);
/* The GPU that the program gets as its number `at`, when the plan applies. */
const Gpu *plan_gpu_at(const Plan *plan, size_t at);
/* Whether the driver shows just the GPUs that the plan expects, in order. */
bool plan_matches(const Plan *plan, const Machine *shown);

/* NULL when memory runs out. */
Plan *plan_new(void);
void plan_free(Plan *plan);
