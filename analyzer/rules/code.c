/* Findings about code that a GPU or its driver cannot take. `judge` decides each of them. */
#include "analyzer/rules/rules.h"
#include "core/cuda/tables.h"
#include "core/cuda/types.h"
#include "core/errors.h"

#include <stdlib.h>
#include <string.h>

/* One piece of code on one GPU, and what the driver has said of it. */
typedef struct {
    const GpuRecord *record;
    const char *path;
    const Code *code;
    Judgement judgement;
    const Failure *failure; /* a load of it that failed, or NULL */
} Case;

typedef void CaseRule(const Inquiry *inquiry, const Case *one);

static const Failure *failure_on(const Process *process, const GpuRecord *record, const char *path)
{
    EACH (failure, process->failures, process->failure_count)
        if (failure->call.api == record->gpu.api && failure->call.gpu == record->gpu.index &&
            error_refuses_code(failure->call.api, failure->result) &&
            (string_equal(failure->call.origin, path) ||
             (failure->call.own && !*failure->call.origin)))
            return failure;
    return NULL;
}

static void each_refused_image(const Inquiry *inquiry, const GpuRecord *record, CaseRule *rule)
{
    const Process *process = inquiry->process;
    EACH (failure, process->failures, process->failure_count) {
        const Call *call = &failure->call;
        if (call->api != record->gpu.api || call->gpu != record->gpu.index || !call->own ||
            !error_refuses_code(call->api, failure->result))
            continue;
        Case one = {record, call->origin, &call->code,
                    judge(&call->code, &record->gpu, &process->stacks[call->api].driver), failure};
        /* Where the tables were unsure which image the driver takes, it has now said. */
        if (one.judgement.reason == REASON_DRIVER_CHOICE) {
            one.judgement.verdict = VERDICT_INCOMPATIBLE;
            one.judgement.reason = failure->result == CU_UNSUPPORTED_PTX_VERSION
                                       ? REASON_PTX_VERSION
                                       : REASON_COMPRESSION;
        }
        if (one.judgement.verdict == VERDICT_INCOMPATIBLE && record->loads)
            one.judgement.verdict = VERDICT_PARTIAL;
        rule(inquiry, &one);
    }
}

/* Whether the program calls into a vendor's library is not known, so none is more than partial. */
static void each_vendor_library(const Inquiry *inquiry, const GpuRecord *record, CaseRule *rule)
{
    const Process *process = inquiry->process;
    EACH (library, process->program.libraries, process->program.count) {
        if (library->own)
            continue;
        Case one = {record, library->path, &library->code,
                    judge(&library->code, &record->gpu, &process->stacks[record->gpu.api].driver),
                    failure_on(process, record, library->path)};
        if (one.judgement.verdict == VERDICT_INCOMPATIBLE) {
            one.judgement.verdict = VERDICT_PARTIAL;
            rule(inquiry, &one);
        }
    }
}

static void each_case(const Inquiry *inquiry, CaseRule *rule)
{
    const Process *process = inquiry->process;
    EACH (record, process->gpus, process->gpu_count) {
        const Library *blamed = NULL;
        const Judgement own = process_judge(process, record, &blamed);
        const bool accepted = record->action == ACTION_KEEP_ACCEPTED && !record->by_rocblas;
        if (blamed && !accepted) {
            const Failure *failure = failure_on(process, record, blamed->path);
            rule(inquiry, &(Case){record, blamed->path, &blamed->code, own, failure});
            if (own.verdict == VERDICT_INCOMPATIBLE || (own.verdict == VERDICT_PARTIAL && failure))
                continue;
        }
        each_refused_image(inquiry, record, rule);
        if (!accepted && record->action != ACTION_HIDE)
            each_vendor_library(inquiry, record, rule);
    }
}

static Finding *open_case(const Inquiry *inquiry, const Case *one)
{
    const GpuRecord *record = one->record;
    const ApiId api = record->gpu.api;
    const bool refused = record->answer.kind == ANSWER_REFUSED && !record->by_rocblas;
    const Confidence confidence =
        refused || one->failure ? CONFIDENCE_CONFIRMED
        : one->judgement.verdict == VERDICT_INCOMPATIBLE && record->action != ACTION_KEEP_OTHER_CODE
            ? CONFIDENCE_LIKELY
            : CONFIDENCE_POSSIBLE;
    char *key = string_new("%s|%s", record->gpu.target, path_name(one->path));
    Finding *finding = finding_open(inquiry, confidence, key);
    free(key);
    about_backend(finding, inquiry->process, one->path, &record->gpu);
    if (confidence == CONFIDENCE_POSSIBLE && finding->severity == SEVERITY_ERROR)
        finding->severity = SEVERITY_WARNING;
    clue_gpu(finding, inquiry->process, record);
    clue_driver(finding, inquiry->process, api);
    clue_code(finding, one->path, one->code);
    if (refused && record->answer.error == ANSWER_ABORTED) {
        finding_clue(finding, "proof", "the runtime aborted when it was given this code");
    } else if (refused) {
        Text error = {0};
        error_describe(api, record->answer.error, &error);
        finding_clue(finding, "proof", "the driver refused this code with %s", text_string(&error));
        text_free(&error);
    } else if (one->failure) {
        clue_failure(finding, "proof", one->failure);
    }
    text_free(&finding->fix);
    return finding;
}

static void fix_build(Finding *finding, const Process *process, const Case *one)
{
    const Gpu *gpu = &one->record->gpu;
    SmTarget sm;
    if (!sm_parse(gpu->target, &sm)) {
        const char *target = gpu->real_target[0] ? gpu->real_target : gpu->target;
        fix_override(&finding->fix, process, gpu);
        text_add(&finding->fix, "use a build for %.*s (GPU_TARGETS, PYTORCH_ROCM_ARCH)",
                 (int)strcspn(target, ":"), target);
        return;
    }
    const SmArchitecture *architecture = sm_architecture(sm.number);
    text_add(&finding->fix,
             "use a build for %s (CMAKE_CUDA_ARCHITECTURES=%d, TORCH_CUDA_ARCH_LIST=%d.%d)",
             gpu->target, sm.number, sm.number / 10, sm.number % 10);
    if (architecture && architecture->last_branch)
        text_add(&finding->fix, ", made with CUDA %d or older", sm.number < 50 ? 11 : 12);
    else if (architecture && architecture->first_level >= LEVEL(11, 8))
        text_add(&finding->fix, ", made with CUDA %d.%d or newer",
                 LEVEL_PARTS(architecture->first_level));
}

static void no_code(const Inquiry *inquiry, const Case *one)
{
    if (one->judgement.verdict != VERDICT_INCOMPATIBLE || one->judgement.reason != REASON_NO_TARGET)
        return;
    Finding *finding = open_case(inquiry, one);
    if (one->record->action == ACTION_HIDE &&
        !process_hid_all(inquiry->process, one->record->gpu.api))
        text_add(&finding->fix, "to use this GPU too, ");
    fix_build(finding, inquiry->process, one);
    fix_with_mask(finding, inquiry->process, one->record);
}

static void partial_code(const Inquiry *inquiry, const Case *one)
{
    if (one->judgement.verdict != VERDICT_PARTIAL || one->judgement.reason != REASON_NO_TARGET)
        return;
    Finding *finding = open_case(inquiry, one);
    if (one->failure && !one->failure->recovered)
        finding->severity = SEVERITY_ERROR;
    if (one->judgement.running)
        finding_clue(finding, "lacking", "%u of %u containers have nothing for this GPU",
                     one->judgement.refused,
                     one->judgement.refused + one->judgement.running + one->judgement.unknown);
    if (!one->failure)
        text_add(&finding->fix, "nothing, unless the program fails on those kernels; then ");
    fix_build(finding, inquiry->process, one);
}

static Finding *open_refusal(const Inquiry *inquiry, const Case *one, Reason reason)
{
    if (one->judgement.verdict < VERDICT_PARTIAL || one->judgement.reason != reason)
        return NULL;
    Finding *finding = open_case(inquiry, one);
    if (one->failure && one->failure->recovered)
        finding->severity = SEVERITY_WARNING;
    if (reason != REASON_RUNTIME_VERSION)
        fix_driver(&finding->fix, one->judgement.level_needed, &one->record->gpu);
    return finding;
}

static void compressed_code(const Inquiry *inquiry, const Case *one)
{
    Finding *finding = open_refusal(inquiry, one, REASON_COMPRESSION);
    if (!finding)
        return;
    const Judgement *judgement = &one->judgement;
    finding_clue(finding, "packing", "%u of %u containers are zstd-compressed", judgement->refused,
                 judgement->refused + judgement->running + judgement->unknown);
    const bool ptx_too = judgement->image && judgement->image->kind == KIND_PTX &&
                         cuda_level_for_ptx(judgement->image->version) >
                             inquiry->process->stacks[API_CUDA].driver.level;
    text_add(&finding->fix, ", or rebuild with --compress-mode=none");
    if (ptx_too)
        text_add(&finding->fix, " and a cubin for %s, since the PTX is too new as well",
                 one->record->gpu.target);
    fix_with_mask(finding, inquiry->process, one->record);
}

static void ptx_version(const Inquiry *inquiry, const Case *one)
{
    Finding *finding = open_refusal(inquiry, one, REASON_PTX_VERSION);
    if (!finding)
        return;
    const Image *image = one->judgement.image;
    if (image)
        finding_clue(finding, "needs",
                     "this GPU would run the PTX %d.%d for %s, which takes CUDA %d.%d",
                     LEVEL_PARTS(image->version), image->target,
                     LEVEL_PARTS(cuda_level_for_ptx(image->version)));
    text_add(&finding->fix, ", or use a build with a cubin for %s", one->record->gpu.target);
    fix_with_mask(finding, inquiry->process, one->record);
}

static void runtime_version(const Inquiry *inquiry, const Case *one)
{
    Finding *finding = open_refusal(inquiry, one, REASON_RUNTIME_VERSION);
    const Image *image = one->judgement.image;
    if (!finding || !image)
        return;
    if (image->bundle_version)
        finding_clue(finding, "form", "a compressed bundle of version %d", image->bundle_version);
    else
        finding_clue(finding, "form", "code object version %d for %s", image->version,
                     image->target);
    text_add(&finding->fix,
             "use ROCm %d.%d or newer, or rebuild for this GPU's own target with "
             "--no-offload-compress -mcode-object-version=5",
             LEVEL_PARTS(one->judgement.level_needed));
    fix_with_mask(finding, inquiry->process, one->record);
}

static void unknown_code(const Inquiry *inquiry, const Case *one)
{
    if (one->judgement.verdict == VERDICT_UNKNOWN && !one->failure && !inquiry->process->log)
        finding_clue(open_case(inquiry, one), "doubt", "%s %s", path_name(one->path),
                     reason_clause(one->judgement.reason));
}

void rule_no_code(const Inquiry *inquiry)
{
    each_case(inquiry, no_code);
}

void rule_partial_code(const Inquiry *inquiry)
{
    each_case(inquiry, partial_code);
}

void rule_compressed_code(const Inquiry *inquiry)
{
    each_case(inquiry, compressed_code);
    rule_compression_floor(inquiry);
}

void rule_ptx_version(const Inquiry *inquiry)
{
    each_case(inquiry, ptx_version);
    rule_ptx_floor(inquiry);
}

void rule_runtime_version(const Inquiry *inquiry)
{
    each_case(inquiry, runtime_version);
}

void rule_unknown_code(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    each_case(inquiry, unknown_code);
    EACH (record, process->gpus, process->gpu_count) {
        const Library *blamed = NULL;
        const Judgement judgement = process_judge(process, record, &blamed);
        if (!blamed || record->action != ACTION_KEEP_ACCEPTED ||
            judgement.verdict != VERDICT_INCOMPATIBLE)
            continue;
        Finding *finding =
            open_case(inquiry, &(Case){record, blamed->path, &blamed->code, judgement, NULL});
        finding_clue(finding, "doubt", "by gpuguard's tables, %s %s", path_name(blamed->path),
                     reason_clause(judgement.reason));
    }
}
