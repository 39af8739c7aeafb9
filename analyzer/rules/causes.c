/* Every finding: its id, its rule and its words. The ids are public and stable. */
#include "analyzer/rules/rules.h"

const Cause causes[] = {
    {"driver-too-old-for-runtime", SEVERITY_ERROR, rule_runtime_too_new,
     "the NVIDIA driver is too old for this program's CUDA runtime",
     "A CUDA runtime needs a driver of its own major version: 450 for CUDA 11, 525 for CUDA 12 and "
     "580 for CUDA 13. On an older one it gives error 35 and never initialises the driver, and "
     "most "
     "programs then use the CPU without saying why.",
     "install a newer driver, or use a build for the driver's own CUDA version"},
    {"compressed-code-needs-newer-driver", SEVERITY_ERROR, rule_compressed_code,
     "the NVIDIA driver is too old to unpack this program's GPU code",
     "From CUDA 12.8, nvcc can compress GPU code with zstd, and builds of ollama and llama.cpp do. "
     "Drivers before 550 cannot unpack it, and fail at the first kernel with error 200 or 300. "
     "What "
     "counts is the codec, not the toolkit: LZ4-compressed and plain code load on those drivers.",
     "install driver 550 or newer, or rebuild with --compress-mode=none"},
    {"ptx-needs-newer-driver", SEVERITY_ERROR, rule_ptx_version,
     "the NVIDIA driver is too old to compile this program's PTX",
     "The program has no machine code for this GPU, only PTX for the driver to compile. A driver "
     "cannot compile PTX from a toolkit newer than itself, even within one major version, and "
     "gives "
     "error 222. The same build works on GPUs for which it has machine code.",
     "install a driver as new as the toolkit that built the program, or use a build with a cubin "
     "for this GPU"},
    {"no-code-for-gpu", SEVERITY_ERROR, rule_no_code, "this program has no code for this GPU",
     "GPU code is built for a list of architectures, and this GPU is older or newer than all that "
     "fit. A cubin runs on its own major version from its minor version up, and PTX on any GPU at "
     "least as new. An AMD code object runs on its own gfx target only. CUDA gives error 209, and "
     "HIP 98 or 209. With HIP, one such GPU also breaks the good ones after it.",
     "use a build for this GPU's architecture"},
    {"partial-code-for-gpu", SEVERITY_WARNING, rule_partial_code,
     "some of this program's kernels have no code for this GPU",
     "Part of the program fits the GPU and part does not, as with an extension built for sm_90a "
     "alone. That is harmless when the program picks its kernels by architecture, and fails with "
     "error 209 when it does not. The GPU is never hidden for this.",
     "if the program fails, rebuild the library that is named for this GPU"},
    {"gpu-init-failed", SEVERITY_ERROR, rule_init_failed, "the GPU driver failed to initialise",
     "Initialisation gave an error that no other finding explains.",
     "check that nvidia-smi or rocminfo works for the same user, and read the kernel log (dmesg)"},
    {"code-load-failed", SEVERITY_ERROR, rule_call_failed,
     "the driver did not load this program's GPU code",
     "A load of GPU code failed, and neither gpuguard's tables nor the error explain why.",
     "report it to the program's makers, with this diagnosis"},
    {"gpu-hidden", SEVERITY_WARNING, rule_gpu_hidden,
     "gpuguard hid a GPU that this program cannot use",
     "None of the program's code runs on this GPU by gpuguard's tables, and the real driver "
     "refused "
     "that code in a separate process. The GPU was left out of the device list while the driver "
     "initialised, for this process only. The finding beside this one gives the cause.",
     "see the cause above; GPUGUARD_MODE=observe turns hiding off"},
    {"compatibility-unknown", SEVERITY_INFO, rule_unknown_code,
     "gpuguard cannot tell whether this code runs on this GPU",
     "The code is of a kind that gpuguard cannot read, the GPU or target is newer than its tables, "
     "or the driver accepts what the tables reject. In doubt, a GPU stays visible.",
     "nothing, if the program works"},
    {"trace-damaged", SEVERITY_WARNING, rule_trace_damaged, "part of the trace could not be read",
     "A line is cut short or is not an event, as after a full disk or a partial copy. The "
     "diagnosis "
     "rests on the lines that could be read, so it may lack a cause.",
     "record the run again, or copy the trace folder whole"},
};
const size_t cause_count = COUNT(causes);
