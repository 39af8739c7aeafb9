#include "analyzer/engine/findings/errors.h"

/* A traced start comes with the facts that decide, so it has no candidates. */
static bool is_about(const ErrorRow *row, const Incident *incident)
{
    if (!(row->apis & 1U << incident->api))
        return false;
    if (incident->phase != PHASE_START)
        return row->number != ANY_START_ERROR && row->number == incident->number;
    return row->claim.rank != RANK_CANDIDATE &&
           (row->number == ANY_START_ERROR || row->number == incident->number);
}

static Claim best_claim(const Incident *incident, const Cause *cause)
{
    Claim best = {RANK_NONE, CONFIDENCE_POSSIBLE, NULL};
    EACH (row, cause->errors.items, cause->errors.count) {
        const bool better = row->claim.rank != best.rank ? row->claim.rank > best.rank
                                                         : row->claim.confidence < best.confidence;
        if (better && is_about(row, incident) && (!row->applies || row->applies(incident)))
            best = row->claim;
    }
    return best;
}

Suspects error_suspects(const Incident *incident)
{
    Suspects suspects = {0};
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++) {
        const Claim claim = best_claim(incident, causes[cause]);
        if (claim.rank > suspects.claim.rank)
            suspects = (Suspects){{cause}, 1, claim};
        else if (claim.rank == RANK_CANDIDATE && suspects.claim.rank == RANK_CANDIDATE)
            suspects.causes[suspects.count++] = cause;
    }
    return suspects;
}

Claim error_claim(const Incident *incident, CauseId cause)
{
    const Claim none = {RANK_NONE, CONFIDENCE_POSSIBLE, NULL};
    if (best_claim(incident, causes[cause]).rank == RANK_NONE)
        return none;
    const Suspects suspects = error_suspects(incident);
    EACH (suspect, suspects.causes, suspects.count)
        if (*suspect == cause)
            return suspects.claim;
    return none;
}
