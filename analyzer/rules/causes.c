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
    {"gfx-override-wrong", SEVERITY_ERROR, rule_override,
     "HSA_OVERRIDE_GFX_VERSION does not suit this GPU",
     "The override makes every AMD GPU pose as one target. A value that is not three numbers "
     "leaves no GPU. "
     "One from another family loads code that the GPU cannot execute, which ends in memory faults "
     "or a hang. "
     "On a machine with different GPUs, HSA_OVERRIDE_GFX_VERSION_N (ROCm 6.3) changes node N "
     "alone. gpuguard never sets an override.",
     "unset HSA_OVERRIDE_GFX_VERSION"},
    {"code-object-needs-newer-runtime", SEVERITY_ERROR, rule_runtime_version,
     "the HIP runtime is too old to read this program's GPU code",
     "Compressed offload bundles need HIP 6.2, or 6.4 for their third version. Code object version "
     "6 needs 6.3, "
     "and generic targets such as gfx11-generic need 6.4. Older runtimes give error 1 or 209, or "
     "crash.",
     "use a newer ROCm, or rebuild without those features"},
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
    {"rocblas-lacks-gpu", SEVERITY_ERROR, rule_rocblas, "rocBLAS has no kernels for this GPU",
     "rocBLAS loads its kernels from a folder of TensileLibrary files, one set per gfx target, and "
     "aborts at the first "
     "matrix multiplication on a GPU that has none. ROCBLAS_TENSILE_LIBPATH chooses another "
     "folder.",
     "install a rocBLAS that has this GPU's target"},
    {"partial-code-for-gpu", SEVERITY_WARNING, rule_partial_code,
     "some of this program's kernels have no code for this GPU",
     "Part of the program fits the GPU and part does not, as with an extension built for sm_90a "
     "alone. That is harmless when the program picks its kernels by architecture, and fails with "
     "error 209 when it does not. The GPU is never hidden for this.",
     "if the program fails, rebuild the library that is named for this GPU"},
    {"cuda-and-rocm-mixed", SEVERITY_WARNING, rule_mixed_stacks,
     "CUDA and ROCm are both loaded in one process",
     "That is intended in a program with a backend for each. Otherwise it comes from packages "
     "built for different "
     "vendors in one environment, and the wrong one may be chosen. CUDA_VISIBLE_DEVICES also "
     "filters HIP unless HIP_VISIBLE_DEVICES is set.",
     "unless the program is meant to use both, keep only one vendor's packages in its environment"},
    {"topology-unreadable", SEVERITY_WARNING, rule_topology,
     "the AMD kernel driver's description of its GPUs cannot be read",
     "A file under /sys/class/kfd is unreadable or malformed. gpuguard then cannot tell the GPUs "
     "apart, and hides none. "
     "ROCm reads the same files, and may lose GPUs for the same reason.",
     "check that /sys is mounted whole and readable, and that rocminfo works"},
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
