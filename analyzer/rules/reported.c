/* Findings that rest on a reported error or message. An error number alone is weak evidence, so the
 * other facts choose among its causes; where they cannot, each candidate becomes a finding. */
#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"
#include "core/cuda/types.h"
#include "core/errors.h"
#include "core/hip/types.h"

#include <stdlib.h>
#include <string.h>

#define LIKELY(cause) ((Suspects){{cause}, CONFIDENCE_LIKELY, NULL})
#define CONFIRMED(cause) ((Suspects){{cause}, CONFIDENCE_CONFIRMED, NULL})
#define ONE_OF(command, ...) ((Suspects){{__VA_ARGS__}, CONFIDENCE_POSSIBLE, command})

static const char doctor[] = "gpuguard doctor, run where the program runs";
static const char rerun[] = "gpuguard run -- COMMAND";

static bool has_sign(const Process *process, const char *cause)
{
    EACH (sign, process->signs, process->sign_count)
        if (string_equal(sign->cause, cause))
            return true;
    return false;
}

static bool has_gpu(const Process *process, ApiId api)
{
    EACH (record, process->gpus, process->gpu_count)
        if (record->gpu.api == api)
            return true;
    return false;
}

static Suspects for_missing_code(const Process *process, ApiId api)
{
    bool all_fit = has_gpu(process, api);
    EACH (record, process->gpus, process->gpu_count) {
        const Verdict verdict = process_judge(process, record, NULL).verdict;
        all_fit &= record->gpu.api != api || verdict == VERDICT_NATIVE;
    }
    return all_fit ? LIKELY("partial-code-for-gpu") : LIKELY("no-code-for-gpu");
}

static Suspects for_invalid_image(const Process *process, ApiId api)
{
    const int level = process->stacks[api].driver.level;
    if (api == API_HIP)
        return ONE_OF(rerun, "no-code-for-gpu", "code-object-needs-newer-runtime");
    if (level && level < CUDA_LEVEL_ZSTD)
        return LIKELY("compressed-code-needs-newer-driver");
    return level ? ONE_OF(rerun, "no-code-for-gpu", "code-load-failed")
                 : ONE_OF("nvidia-smi (a driver below 550 means the first)",
                          "compressed-code-needs-newer-driver", "no-code-for-gpu");
}

static Suspects for_insufficient_driver(const Process *process)
{
    const int driver = process->stacks[API_CUDA].driver.level;
    const int runtime = process->runtime.level;
    if (has_sign(process, "driver-missing"))
        return LIKELY("driver-missing");
    if (!driver)
        return ONE_OF("nvidia-smi, run where the program runs", "driver-too-old-for-runtime",
                      "driver-missing");
    if (runtime && cuda_level_for_runtime(runtime) <= driver)
        return ONE_OF(doctor, "driver-missing", "library-shadowed");
    return LIKELY("driver-too-old-for-runtime");
}

static Suspects for_no_device(const Process *process, ApiId api)
{
    if (process_mask_variable(process, api))
        return LIKELY("visible-devices-mask");
    if (has_gpu(process, !api) && !has_gpu(process, api))
        return LIKELY("wrong-vendor-build");
    if (has_sign(process, "device-access-denied"))
        return LIKELY("device-access-denied");
    if (field_flag(process->log, "wsl"))
        return ONE_OF(doctor, "library-shadowed", "no-gpu-found");
    return ONE_OF(doctor, "device-access-denied", "no-gpu-found");
}

static Suspects for_logged_error(const Process *process, ApiId api, int number)
{
    switch (number) {
    case CU_OUT_OF_MEMORY:
        return LIKELY("out-of-memory");
    case CU_NOT_INITIALIZED:
        return has_sign(process, "fork-after-init") ? LIKELY("fork-after-init")
               : field_string(process->log, "ollama")[0]
                   ? LIKELY("uvm-unusable")
                   : ONE_OF(rerun, "fork-after-init", "uvm-unusable");
    case CU_INSUFFICIENT_DRIVER:
        return for_insufficient_driver(process);
    case CU_CALL_REQUIRES_NEWER_DRIVER:
        return LIKELY("driver-too-old-for-runtime");
    case CU_DEVICE_UNAVAILABLE:
        return ONE_OF("nvidia-smi", "gpu-init-failed", "uvm-unusable", "out-of-memory");
    case CU_INVALID_DEVICE_FUNCTION:
    case CU_NO_BINARY_FOR_GPU:
    case HIP_SHARED_OBJECT_INIT_FAILED:
        return for_missing_code(process, api);
    case CU_NO_DEVICE:
        return for_no_device(process, api);
    case CU_INVALID_DEVICE:
        return (Suspects){{"visible-devices-mask"}, CONFIDENCE_POSSIBLE, doctor};
    case CU_INVALID_IMAGE:
    case CU_INVALID_SOURCE:
        return for_invalid_image(process, api);
    case CU_INVALID_PTX:
        return ONE_OF(rerun, api == API_HIP ? "no-code-for-gpu" : "ptx-needs-newer-driver",
                      "code-load-failed");
    case CU_OPERATING_SYSTEM:
        return ONE_OF(doctor, "device-access-denied", "library-shadowed");
    case CU_NOT_FOUND:
        return ONE_OF(rerun, "library-shadowed", "no-code-for-gpu");
    case CU_ILLEGAL_ADDRESS:
    case CU_LAUNCH_FAILED:
        return LIKELY("crash-in-gpu-call");
    case CU_NOT_SUPPORTED:
        return field_flag(process->log, "jetson") ? LIKELY("jetson-wrong-libraries")
                                                  : (Suspects){0};
    case CU_UNKNOWN:
        return api == API_HIP || field_flag(process->log, "windows") ? LIKELY("gpu-init-failed")
                                                                     : LIKELY("uvm-unusable");
    case HSA_OUT_OF_RESOURCES:
        return has_sign(process, "device-access-denied")
                   ? LIKELY("device-access-denied")
                   : ONE_OF(doctor, "device-access-denied", "out-of-memory");
    default:
        return (Suspects){0};
    }
}

/* The numbers that have one meaning, wherever they come from. */
static const char *plain_cause(ApiId api, int number)
{
    static const struct {
        CuResult number;
        const char *cause;
    } causes_by_number[] = {
        {CU_STUB_LIBRARY, "driver-is-stub"},
        {CU_JIT_COMPILER_NOT_FOUND, "jit-compiler-missing"},
        {CU_JIT_COMPILATION_DISABLED, "jit-disabled"},
        {CU_SYSTEM_NOT_READY, "fabric-manager-not-running"},
        {CU_SYSTEM_DRIVER_MISMATCH, "driver-version-mismatch"},
        {CU_COMPAT_NOT_SUPPORTED, "compat-driver-unsupported"},
    };
    EACH (row, causes_by_number, api == API_CUDA ? COUNT(causes_by_number) : 0)
        if ((int)row->number == number)
            return row->cause;
    return NULL;
}

Suspects error_suspects(const Process *process, ApiId api, int number)
{
    const char *plain =
        number == CU_UNSUPPORTED_PTX_VERSION ? "ptx-needs-newer-driver" : plain_cause(api, number);
    return plain ? CONFIRMED(plain) : for_logged_error(process, api, number);
}

/* Reuses the cause's finding, if the facts have already given one. */
static Finding *open_reported(const Inquiry *inquiry, Confidence confidence)
{
    EACH (finding, inquiry->findings->items, inquiry->findings->count)
        if (finding->cause == inquiry->cause)
            return finding_open(inquiry, confidence, finding->key);
    Finding *finding = finding_open(inquiry, confidence, "");
    const Process *process = inquiry->process;
    EACH (record, process->gpus, process->log ? process->gpu_count : 0)
        clue_gpu(finding, process, record);
    for (ApiId api = 0; process->log && api < API_COUNT; api++)
        clue_driver(finding, process, api);
    return finding;
}

static Finding *accuse(const Inquiry *inquiry, Suspects suspects)
{
    if (string_index(inquiry->cause->id, suspects.causes, COUNT(suspects.causes), -1) < 0)
        return NULL;
    const bool is_new = !findings_have(inquiry->findings, inquiry->cause->id);
    Finding *finding = open_reported(inquiry, suspects.confidence);
    if (is_new && suspects.command)
        finding_clue(finding, "decide", "the evidence leaves this open; to settle it: %s",
                     suspects.command);
    return finding;
}

static void report_logged_errors(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    EACH (error, process->signs, process->sign_count) {
        const Suspects suspects =
            error->cause[0]
                ? (Suspects){{error->cause},
                             error->confidence,
                             error->confidence == CONFIDENCE_POSSIBLE && process->log ? rerun
                                                                                      : NULL}
                : error_suspects(process, error->api, error->number);
        const bool is_last_resort = string_equal(inquiry->cause->id, "cause-unknown");
        Finding *finding =
            is_last_resort && is_explained(inquiry) ? NULL : accuse(inquiry, suspects);
        if (!finding)
            continue;
        if (!error->harmless || !finding_has_clue(finding, "log"))
            finding->severity = error->harmless ? SEVERITY_INFO : inquiry->cause->severity;
        finding_clue_about(finding, process->log ? "log" : "found", error->text, error->text);
        if (!process->log && error->confidence == CONFIDENCE_POSSIBLE)
            finding->severity = SEVERITY_WARNING;
        if (string_equal(inquiry->cause->id, "partial-code-for-gpu"))
            finding->severity = SEVERITY_ERROR;
        if (string_equal(inquiry->cause->id, "visible-devices-mask"))
            clue_masks(finding, process);
        const Library *backend = process->log ? NULL : process_own_library(process, error->api);
        if (backend)
            about_backend(finding, process, backend->path, NULL);
    }
}

static void report_failed_start(const Inquiry *inquiry, ApiId api)
{
    const Process *process = inquiry->process;
    const int number = process_start_error(process, api);
    if (!number)
        return;
    const char *plain = plain_cause(api, number);
    Finding *finding =
        accuse(inquiry, plain ? CONFIRMED(plain) : host_suspects(process, api, number));
    if (!finding)
        return;
    Text error = {0};
    error_describe(api, number, &error);
    clue_driver(finding, process, api);
    if (process->stacks[api].init == INIT_FAILED || api == API_CUDA)
        finding_clue(finding, "proof", "initialisation gave %s", text_string(&error));
    text_free(&error);
    host_explain(finding, process, api);
    const Library *backend = process_own_library(process, api);
    if (backend)
        about_backend(finding, process, backend->path, NULL);
}

static void report_failed_calls(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    EACH (failure, process->failures, process->failure_count) {
        const Call *call = &failure->call;
        const bool compiler = strstr(call->name, "rtc") != NULL;
        const char *cause = compiler                              ? NULL
                            : failure->result == CU_OUT_OF_MEMORY ? "out-of-memory"
                            : failure->result == CU_NOT_INITIALIZED && process->forked_after_init
                                ? "fork-after-init"
                                : plain_cause(call->api, failure->result);
        Finding *finding = cause ? accuse(inquiry, CONFIRMED(cause)) : NULL;
        if (!finding)
            continue;
        const GpuRecord *record = process_gpu(process, call->api, call->gpu);
        if (record)
            clue_gpu(finding, process, record);
        if (call->has_code)
            clue_code(finding, call->origin, &call->code);
        if (failure->recovered && !finding_has_clue(finding, "proof"))
            finding->severity = SEVERITY_INFO;
        else if (!failure->recovered)
            finding->severity = inquiry->cause->severity;
        clue_failure(finding, "proof", failure);
        if (failure->size && failure->memory_free >= 0)
            finding_clue(finding, "memory", "asked for %lld MiB, with %lld MiB free",
                         (long long)failure->size >> 20, (long long)failure->memory_free >> 20);
        else if (failure->size)
            finding_clue(finding, "memory", "asked for %lld MiB", (long long)failure->size >> 20);
    }
}

void rule_reported(const Inquiry *inquiry)
{
    report_logged_errors(inquiry);
    for (ApiId api = 0; api < API_COUNT; api++)
        report_failed_start(inquiry, api);
    report_failed_calls(inquiry);
}
