#include "analyzer/engine/findings/finding.h"

static const SignRow signs[] = {
    {"winerror 126*torch", SIGN_LIKELY,
     "OSError: [WinError 126] The specified module could not be found. Error loading "
     "\"torch\\lib\\fbgemm.dll\""},
    {"libcu*not found in the system path", SIGN_LIKELY,
     "ValueError: libcublas.so.*[0-9] not found in the system path"},
    {"failed to load*ggml-cuda", SIGN_LIKELY,
     "load_backend: failed to load /usr/lib/ollama/cuda_v12/libggml-cuda.so"},
    {"failed to load*ggml-hip", SIGN_LIKELY,
     "load_backend: failed to load /usr/lib/ollama/rocm/libggml-hip.so"},
    {"libdevice not found", SIGN_LIKELY, "INTERNAL: libdevice not found at ./libdevice.10.bc"},
    {"no compatible rocm library found", SIGN_LIKELY | SIGN_AT_START_UP,
     "level=WARN msg=\"amdgpu detected, but no compatible rocm library found.\""},
    {"unable to load amdhip64", SIGN_LIKELY | SIGN_AT_START_UP,
     "level=DEBUG msg=\"unable to load amdhip64_6.dll, please make sure to upgrade to the latest "
     "amd driver\""},
    {"the cu*library was not found", SIGN_LIKELY,
     "RuntimeError: Unable to load cuSPARSE. The cuSPARSE library was not found."},
    {"cannot dlopen some gpu libraries", SIGN_LIKELY,
     "Cannot dlopen some GPU libraries. Please make sure the missing libraries mentioned above are "
     "installed"},
    {"failed to open libnvrtc-builtins", SIGN_LIKELY,
     "nvrtc: error: failed to open libnvrtc-builtins.so.12.1."},
    {"unable to load any of {libcudnn", SIGN_LIKELY,
     "Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9.1, libcudnn_ops.so.9}"},
};

const Cause cause_library_missing = {
    .id = "library-missing",
    .severity = SEVERITY_ERROR,
    .summary = "a GPU library that the program needs cannot be found",
    .explanation = "The loader does not find a library such as libcudart, libcublas, libcudnn or "
                   "libamdhip64 in the version that the program was built for. Programs with "
                   "optional backends then use the CPU without a word.",
    .fix = "install that library in that major version, or add its folder to LD_LIBRARY_PATH",
    .signs = ROWS(signs),
};
