#include "analyzer/engine/log/log.h"

#include "analyzer/engine/apis/lore.h"

#include <stdlib.h>

/* The time, level and source of a structured line say nothing. Of a long line, the part that
 * matched is quoted. */
static void quote(const Line *line, char *to, size_t size)
{
    const char *message = strstr(line->lower, " msg=");
    size_t start = message && message + strlen(" msg=") <= line->lower + line->at
                       ? (size_t)(message - line->lower) + 1
                       : 0;
    if (line->at > start + size / 2 && line->length - start >= size)
        start = line->at - size / 4;
    group_copy(to, size, (Group){line->text + start, line->length - start});
}

/* There is one for each cause and each error number, from the line that said most. */
static Remark *place_for(Log *log, CauseId cause, SignKind kind, int number, ApiId api)
{
    EACH (known, log->remarks, log->remark_count)
        if (known->cause == cause && known->number == number) {
            const bool says_more = sign_confidence(kind) < sign_confidence(known->kind) ||
                                   (known->api == API_COUNT && api != API_COUNT);
            return says_more ? known : NULL;
        }
    return LIST_ADD(log->remarks, log->remark_count);
}

static void remark(Log *log, const Line *line, CauseId cause, SignKind kind, int number, ApiId api)
{
    Remark *place = place_for(log, cause, kind, number, api);
    if (!place)
        return;
    *place = (Remark){.cause = cause, .kind = kind, .number = number, .api = api};
    quote(line, place->quote, sizeof place->quote);
}

void log_sign(Log *log, const Line *line, CauseId cause, SignKind kind)
{
    remark(log, line, cause, kind, 0, API_COUNT);
}

ApiId log_usual_api(const Log *log)
{
    ApiId lender = 0;
    for (ApiId api = 0; api < API_COUNT; api++)
        if (lore_of(api)->logs->lends_words)
            lender = api;
    for (ApiId api = 0; api < API_COUNT && !log->api_seen[lender]; api++)
        if (lore_of(api)->logs->borrows_words && log->api_seen[api])
            return api;
    return lender;
}

void log_error(Log *log, const Line *line, ApiId api, int number)
{
    /* A program may try every library that it finds, and only the last word on each GPU counts. */
    const LogLore *logs = lore_of(api == API_COUNT ? log_usual_api(log) : api)->logs;
    const bool at_start_up = logs->is_start_error(number);
    if (api != API_COUNT && !logs->lends_words)
        log->api_seen[api] = true;
    log->facts.failed |= !at_start_up;
    remark(log, line, CAUSE_COUNT, at_start_up ? SIGN_SURE | SIGN_AT_START_UP : SIGN_SURE, number,
           api);
}

bool log_has_error(const Log *log, int number)
{
    EACH (known, log->remarks, log->remark_count)
        if (known->number == number)
            return true;
    return false;
}

void log_success(Log *log)
{
    size_t kept = 0;
    EACH (known, log->remarks, log->remark_count)
        if (!(known->kind & SIGN_AT_START_UP))
            log->remarks[kept++] = *known;
    log->remark_count = kept;
    log->facts.gpu_worked = true;
}

void log_free(Log *log)
{
    EACH (logged, log->gpus, log->gpu_count)
        pairs_free(&logged->labels);
    free(log->gpus);
    free(log->remarks);
    free(log->limit);
    pairs_free(&log->variables);
    code_free(&log->code.code);
}
