#include "analyzer/engine/findings/clues.h"

#include <signal.h>

static void rule(const Inquiry *inquiry)
{
    if (FACTS(inquiry->process, crash)->signal == SIGILL)
        open_crash(inquiry);
}

static const SignRow signs[] = {
    {"model is corrupted or incomplete", SIGN_SURE,
     "tensor 'blk.3.attn_qkv.weight' data is not within the file bounds, model is corrupted or "
     "incomplete"},
    {"invalid magic", SIGN_LIKELY, "gguf_init_from_file: invalid magic characters 'tjgg'"},
    {"invalid file magic", SIGN_LIKELY, "Error: invalid file magic"},
    {"unknown model architecture", SIGN_LIKELY,
     "error loading model architecture: unknown model architecture: 'qwen3'"},
    {"unknown pre-tokenizer", SIGN_LIKELY,
     "error loading model vocabulary: unknown pre-tokenizer type: 'deepseek-r1-qwen'"},
    {"wrong number of tensors", SIGN_LIKELY,
     "done_getting_tensors: wrong number of tensors; expected 292, got 291"},
    {"error loading model*tensor", SIGN_LIKELY,
     "error loading model: check_tensor_dims: tensor 'token_embd.weight' has wrong shape"},
    {"error loading model*hyperparameters", SIGN_LIKELY,
     "error loading model: error loading model hyperparameters: key not found in model"},
    {"error while deserializing header", SIGN_LIKELY,
     "safetensors_rust.SafetensorError: Error while deserializing header: HeaderTooLarge"},
    {"pytorchstreamreader failed", SIGN_LIKELY,
     "RuntimeError: PytorchStreamReader failed reading zip archive: failed finding central "
     "directory"},
    {"defaultcpuallocator*alloc", SIGN_LIKELY,
     "RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 8589934592 "
     "bytes."},
    {"gguf_init*fail", SIGN_LIKELY, "gguf_init_from_file: failed to open GGUF file 'model.gguf'"},
    {"requires more system memory", SIGN_LIKELY,
     "Error: model requires more system memory (12.3 GiB) than is available (7.6 GiB)"},
    {"unable to allocate cpu", SIGN_LIKELY, "error loading model: unable to allocate CPU buffer"},
    {"error while loading shared libraries: libllama", SIGN_LIKELY,
     "llama-cli: error while loading shared libraries: libllama.so: cannot open shared object "
     "file"},
    {"version `glibc*not found", SIGN_LIKELY,
     "/lib64/libc.so.6: version `GLIBC_2.34' not found (required by ./llama-server)"},
    {"no space left on device", SIGN_LIKELY, "OSError: [Errno 28] No space left on device"},
    {"illegal instruction*cpu", SIGN_LIKELY, "Illegal instruction in ggml_cpu_init"},
    {"digest mismatch", SIGN_LIKELY, "Error: digest mismatch, file must be downloaded again"},
    {"missing tensor", SIGN_LIKELY,
     "error loading model: missing tensor 'blk.0.ffn_down_exps.weight'"},
    {"sigill", SIGN_LIKELY, "SIGILL: illegal instruction"},
    {"signal: illegal instruction", SIGN_LIKELY,
     "llama runner process has terminated: signal: illegal instruction"},
    {"illegal instruction (core dumped)", SIGN_LIKELY, "Illegal instruction (core dumped)"},
    {"0xc000001d", SIGN_LIKELY, "llama runner process has terminated: exit status 0xc000001d"},
    {"cpu does not have*avx", SIGN_LIKELY,
     "level=WARN msg=\"CPU does not have AVX or AVX2, disabling GPU support.\""},
    {"cpu does not have minimum vector extensions", SIGN_LIKELY,
     "level=WARN msg=\"CPU does not have minimum vector extensions, GPU inference disabled\""},
};

const Cause cause_not_a_gpu_problem = {
    .id = "not-a-gpu-problem",
    .severity = SEVERITY_ERROR,
    .summary = "the failure does not come from the GPU",
    .explanation = "The evidence points elsewhere: a damaged or unsupported model file, too little "
                   "system memory, or a build that uses instructions which this CPU lacks.",
    .fix = "download the model again, or use a build that suits the model and this CPU",
    .signs = ROWS(signs),
    .rule = rule,
};
