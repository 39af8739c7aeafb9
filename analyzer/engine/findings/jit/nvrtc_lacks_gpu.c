#include "analyzer/engine/findings/finding.h"
#include "core/cuda/tables.h"

static void rule(const Inquiry *inquiry)
{
    enum { NVRTC_INVALID_OPTION = 5 };
    const Process *process = inquiry->process;
    EACH (failure, process->failures, process->failure_count) {
        SmTarget wanted;
        if (failure->call.role != CALL_COMPILE || failure->result != NVRTC_INVALID_OPTION ||
            !sm_parse(failure->call.target, &wanted))
            continue;
        Text known = {0};
        bool listed = false;
        const Numbers supported = failure->leave->leave.supported;
        EACH (number, supported.items, supported.count) {
            listed |= *number == wanted.number;
            text_add(&known, " sm_%d", *number);
        }
        if (!listed) {
            Finding *finding =
                finding_open(inquiry, known.length ? CONFIDENCE_CONFIRMED : CONFIDENCE_LIKELY,
                             failure->call.target);
            const Library *library = process_library(process, "libnvrtc");
            finding_clue(finding, "proof", "NVRTC refused to compile for %s", failure->call.target);
            if (library && known.length)
                finding_clue(finding, "NVRTC", "%s knows%s", library->path, known.data);
        }
        text_free(&known);
    }
}

static const SignRow signs[] = {
    {"invalid value for --gpu-architecture", SIGN_SURE,
     "nvrtc: error: invalid value for --gpu-architecture (-arch)"},
    {"is not defined for option 'gpu-name'", SIGN_LIKELY,
     "ptxas fatal : Value 'sm_120' is not defined for option 'gpu-name'"},
    {"is not a recognized processor for this target", SIGN_LIKELY,
     "'sm_120' is not a recognized processor for this target (ignoring processor)"},
    {"unsupported gpu architecture", SIGN_LIKELY,
     "nvcc fatal : Unsupported gpu architecture 'compute_120'"},
    {"ptxas does not support cc", SIGN_LIKELY, "UNIMPLEMENTED: ptxas does not support CC 12.0"},
};

const Cause cause_nvrtc_lacks_gpu = {
    .id = "nvrtc-lacks-gpu",
    .severity = SEVERITY_ERROR,
    .summary = "the run-time compiler does not know this GPU's architecture",
    .explanation =
        "The program compiles kernels with NVRTC or ptxas, whose version is older than the GPU or "
        "has dropped it. CUDA 13 builds for nothing below compute 7.5, and Blackwell needs 12.8.",
    .fix = "install the build for a CUDA version that knows this GPU",
    .signs = ROWS(signs),
    .rule = rule,
};
