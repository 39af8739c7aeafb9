#include "analyzer/engine/log/log.h"

#include "core/cuda/tables.h"
#include "core/cuda/types.h"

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

void log_error(Log *log, const Line *line, ApiId api, int number)
{
    /* A program may try every library that it finds, and only the last word on each GPU counts. */
    const bool at_start_up = number == CU_NOT_INITIALIZED || number == CU_STUB_LIBRARY ||
                             number == CU_INSUFFICIENT_DRIVER || number == CU_NO_DEVICE ||
                             number > CU_NOT_SUPPORTED;
    log->api_seen[API_HIP] |= api == API_HIP;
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

void log_nvidia_driver(Log *log, Group version)
{
    Driver *driver = &log->drivers[API_CUDA];
    const int branch = group_number(version);
    if (branch < 300 || branch > 999)
        return;
    GROUP_COPY(driver->version, version);
    if (!driver->level)
        driver->level = cuda_level_for_driver(driver->version);
    log->api_seen[API_CUDA] = true;
}

void log_code(Log *log, const char *name, Group list, Regex *target, const char *ptx_prefix)
{
    code_free(&log->code.code);
    log->code = (LoggedCode){.name = name};
    Container container = {.api = API_CUDA};
    for (Captures one = {0}; regex_find(target, list.start, list.length, one.end, &one);) {
        Image image = {.kind =
                           string_starts(one.groups[0].start, ptx_prefix) ? KIND_PTX : KIND_CUBIN,
                       .count = 1};
        STRING_FORMAT(image.target, "sm_%.*s", (int)one.groups[1].length, one.groups[1].start);
        if (!container_add(&container, &image))
            code_damaged(&log->code.code, 0, "a container has more than 96 targets");
    }
    if (container.count)
        code_add(&log->code.code, &container, 1);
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
