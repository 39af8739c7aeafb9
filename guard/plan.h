/* Which GPUs to hide from a program, and the variables that do it. Changes nothing itself. */
#pragma once

#include "core/api_host.h"
#include "guard/probe.h"

typedef struct {
    ApiId api;
    Demand demand; /* the caller fills it in */
    Installed installed;
    Listing listing; /* the GPUs under the user's own variables */
    bool listed;     /* by the driver itself, in the probe */
    Ruling rulings[GPU_MAX];
    Choice choice;
    bool relayed; /* this is the listing that a server's later children go by */
} Plan;

/* NULL when memory runs out. */
Plan *plan_new(ApiId api, const Driver *driver);
void plan_free(Plan *plan);

/* Whether the command has shown a need, so that a GPU which the tables reject could be hidden. */
bool plan_may_hide(const Plan *plan, const Program *program);
/* Reads what the kernel shows. */
void plan_survey(Plan *plan, const Root *root);
/* Whether something is about to be hidden, as far as that can be told with no driver. */
bool plan_wants_probe(const Plan *plan, const Program *program);
/* Lists and rules before the driver has started. Without a `probe`, or when it cannot list, nothing
 * is hidden, and the listing is what the API can predict: for CUDA, no GPU at all. */
void plan_make(Plan *plan, const Program *program, Probe *probe);
/* Rules on what the driver has shown, when it is too late to hide anything. */
void plan_advise(Plan *plan, const Program *program, const Machine *shown);

/* Turns every hidden GPU into one that is kept, for this reason. The lists stay, as advice. */
void plan_withdraw(Plan *plan, Action reason);
/* Gives up a plan whose lists cannot be applied, or were not obeyed. */
void plan_abandon(Plan *plan, const Program *program);
/* Whether the driver shows just the GPUs that the plan expects, in order. */
bool plan_matches(const Plan *plan, const Machine *shown);

/* Adds which GPU, why, and what moved or what to set. False when there is nothing against it. */
bool plan_describe(const Plan *plan, const Program *program, size_t at, Text *line);
