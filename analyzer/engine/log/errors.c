#include "analyzer/engine/log/errors.h"

#include "core/cuda/types.h"

#include <ctype.h>

bool line_speaks_of_cuda(const Line *line)
{
    static Regex words = {.source = "(?<![a-z])cuda|nvcuda|cu(?:init|device|ctx|module|mem|blas)"};
    return line_next(line, &words, &(Captures){0});
}

bool line_speaks_of_amd(const Line *line)
{
    static Regex words = {.source = "(?<![a-z])hip|roc(?:m|blas)"};
    return line_next(line, &words, &(Captures){0});
}

ApiId line_api(const Line *line)
{
    return line_speaks_of_amd(line) && !line_has(line, "cuda_error_") &&
                   !line_has(line, "cudaerror")
               ? API_HIP
               : API_COUNT;
}

void log_error_name(Log *log, const Line *line, const GpuError *error, const char *name)
{
    const char next = line->text[line->at + strlen(name)];
    if (!isalpha((unsigned char)next) && next != '_')
        log_error(log, line, error->api, error->number);
}

/* "out of memory" and "unknown error" are anybody's words, and the vendors share most messages. */
void log_error_message(Log *log, const Line *line, const GpuError *error)
{
    static const char *const anybodys[] = {"invalid argument",     "out of memory",
                                           "initialization error", "unknown error",
                                           "file not found",       "operation not supported"};
    const bool telling = string_index(error->message, anybodys, COUNT(anybodys), -1) < 0;
    const bool own_words = strstr(error->message, "ROCm") || strstr(error->message, "CUDA");
    /* This one has the message of CU_INVALID_IMAGE. */
    if (error->number != CU_INVALID_SOURCE &&
        (telling || line_speaks_of_cuda(line) || line_speaks_of_amd(line)))
        log_error(log, line, own_words ? error->api : line_api(line), error->number);
}

void log_failure(Log *log, const Line *line)
{
    if (!line_has(line, "no error") && !line_has(line, "status_success"))
        log_sign(log, line, CAUSE_CAUSE_UNKNOWN, SIGN_POSSIBLE);
    log->facts.failed = true;
}
