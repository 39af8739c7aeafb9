/* The cause of an error number, whether a trace, a log or the user gives it. A number alone is weak
 * evidence, so each cause says in its own rows when it claims one, and how strongly. */
#pragma once

#include "analyzer/engine/evidence/process.h"

typedef struct {
    CauseId causes[CAUSE_COUNT]; /* in the order of a diagnosis */
    size_t count;
    Claim claim; /* the first one's */
} Suspects;

Suspects error_suspects(const Incident *incident);
/* The claim with which this cause is among the suspects; of RANK_NONE when it is not. */
Claim error_claim(const Incident *incident, CauseId cause);
