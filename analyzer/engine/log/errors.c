/* CUDA and HIP errors in a log, by name, by message or by number. */
#include "core/errors.h"
#include "analyzer/engine/log/log.h"
#include "core/cuda/types.h"

#include <ctype.h>
#include <string.h>

static bool has_word_start(const Line *line, const char *start)
{
    for (const char *at = line->lower; (at = strstr(at, start)); at++)
        if (at == line->lower || !isalpha((unsigned char)at[-1]))
            return true;
    return false;
}

static bool speaks_of_amd(const Line *line)
{
    return has_word_start(line, "hip") || line_has(line, "rocm") || line_has(line, "rocblas");
}

static bool speaks_of_cuda(const Line *line)
{
    return has_word_start(line, "cuda") || line_has(line, "nvcuda") || line_has(line, "cuinit") ||
           line_has(line, "cudevice") || line_has(line, "cuctx") || line_has(line, "cumodule") ||
           line_has(line, "cumem") || line_has(line, "cublas");
}

static void note_error(Log *log, const Line *line, int api, int number)
{
    /* ollama tries every library that it finds, and only the last word on each GPU counts. */
    const bool at_start_up = number == CU_NOT_INITIALIZED || number == CU_STUB_LIBRARY ||
                             number == CU_INSUFFICIENT_DRIVER || number == CU_NO_DEVICE ||
                             number > CU_NOT_SUPPORTED;
    if (api == API_HIP)
        log->api_seen[API_HIP] = true;
    log->failed |= !at_start_up;
    log_remark(log, line, (Remark){.number = number, .api = api, .at_start_up = at_start_up});
}

static int vendor_of(const Line *line)
{
    return speaks_of_amd(line) && !line_has(line, "cuda_error_") && !line_has(line, "cudaerror")
               ? API_HIP
               : -1;
}

void log_named_error(Log *log, const Line *line, size_t error, bool by_name)
{
    const GpuError *known = &gpu_errors[error];
    if (by_name) {
        const char *end =
            line->text + line->at +
            strlen(line->lower[line->at + 4] == '_' && known->driver_name[0] ? known->driver_name
                                                                             : known->name);
        if (!isalpha((unsigned char)*end) && *end != '_')
            note_error(log, line, (int)known->api, known->number);
        return;
    }
    /* "out of memory" and "unknown error" are anybody's words, and the vendors share most messages.
     */
    static const char *const anybodys[] = {"invalid argument",     "out of memory",
                                           "initialization error", "unknown error",
                                           "file not found",       "operation not supported"};
    const bool telling = string_index(known->message, anybodys, COUNT(anybodys), -1) < 0;
    const bool own_words = strstr(known->message, "ROCm") || strstr(known->message, "CUDA");
    const int api = own_words ? (int)known->api : vendor_of(line);
    if ((telling || speaks_of_cuda(line) || speaks_of_amd(line)) &&
        known->number != CU_INVALID_SOURCE)
        note_error(log, line, api, known->number);
}

/* "Error 804:", "cuInit err: 999", "init failure: 35", "cudaGetDeviceCount returned 100",
 * "code=209" */
static void read_number(Log *log, const Line *line)
{
    static const char *const words[] = {"error",    "err",  "failure", "failed",
                                        "returned", "code", "status"};
    EACH (word, words, COUNT(words))
        for (const char *at = line->lower; (at = strstr(at, *word));) {
            const bool of_process = at - line->lower >= 5 && string_starts(at - 5, "exit");
            at += strlen(*word);
            const size_t gap = strspn(at, " :=(#");
            const char *end = at + gap;
            const int number = gap && gap < 4 && !of_process ? string_number(&end) : -1;
            if (number < 0)
                continue;
            const int api = vendor_of(line);
            const bool stands_alone = !isalnum((unsigned char)*end) &&
                                      !(*end == '.' && isdigit((unsigned char)end[1])) &&
                                      *end != '/';
            /* The low numbers are as likely an errno, or another library's. */
            const bool plain = number > 3 || (number == 3 && line_has(line, "init")) ||
                               (number == 2 && line_has(line, "cuda error 2"));
            if (plain && stands_alone && (speaks_of_cuda(line) || speaks_of_amd(line)) &&
                error_find(api < 0 ? API_CUDA : (ApiId)api, number) &&
                (number != 500 || line_has(line, "symbol")))
                note_error(log, line, api, number);
        }
}

static void read_no_device(Log *log, const Line *line)
{
    note_error(log, line, vendor_of(line), CU_NO_DEVICE);
}

/* An error that nothing else in the log explains must not pass for a healthy run. */
static void read_failure(Log *log, const Line *line)
{
    if (line->lower[line->at] == 'h' && !speaks_of_amd(line))
        return;
    if (!line_has(line, "no error") && !line_has(line, "status_success"))
        log_remark(log, line,
                   (Remark){.cause = "cause-unknown", .confidence = CONFIDENCE_POSSIBLE});
    log->failed = true;
}

/* A frame of gdb, a JVM or a C++ stack trace, after a line that names a fatal signal. */
static void read_frame(Log *log, const Line *line)
{
    if (log->signalled || line_has(line, "segfault") || line_has(line, "[lib"))
        log_remark(log, line,
                   (Remark){.cause = "crash-in-gpu-call", .confidence = CONFIDENCE_LIKELY});
}

static void read_signal(Log *log, const Line *line)
{
    (void)line;
    log->signalled = true;
}

const FactRow error_rows[] = {
    {"no cuda gpus are available", read_no_device},
    {"no hip gpus are available", read_no_device},
    {"no cuda-capable device", read_no_device},
    {"no cuda device", read_no_device},
    {"no visible gpu devices", read_no_device},
    {"no gpu devices", read_no_device},
    {"no rocm devices", read_no_device},
    {"found 0 cuda devices", read_no_device},
    {"cuda error", read_failure},
    {"rocm error", read_failure},
    {"hip error", read_failure},
    {"cublas error", read_failure},
    {"cudnn error", read_failure},
    {"blas_status_", read_failure},
    {"runner process has terminated", read_failure},
    {"runner terminated", read_failure},
    {"sigsegv", read_signal},
    {"sigbus", read_signal},
    {"segmentation fault", read_signal},
    {"access violation", read_signal},
    {"libcuda.so", read_frame},
    {"libamdhip64", read_frame},
    {"libhsa-runtime", read_frame},
    {"libcublas", read_frame},
    {"librocblas", read_frame},
    {"libnvidia-ptxjit", read_frame},
    {"libcudnn", read_frame},
    {"error", read_number},
    {" err:", read_number},
    {" err=", read_number},
    {"fail", read_number},
    {"returned", read_number},
};
const size_t error_row_count = COUNT(error_rows);
