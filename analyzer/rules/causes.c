/* Every finding: its id, its rule and its words. The ids are public and stable. */
#include "analyzer/rules/rules.h"

const Cause causes[] = {
    {"driver-missing", SEVERITY_ERROR, NULL, "the GPU driver is not there for this program",
     "The program needs libcuda.so.1, or AMD's kernel driver, and cannot reach it. The library "
     "comes with the driver, not with the CUDA toolkit or a wheel. A container gets it only when "
     "it is started with GPUs. The CUDA runtime reports this as error 35, like a driver that is "
     "too old.",
     "install the driver; in a container, start it with --gpus all and the NVIDIA Container "
     "Toolkit"},
    {"driver-is-stub", SEVERITY_ERROR, NULL,
     "the CUDA toolkit's link stub was loaded in place of the driver",
     "The toolkit has a libcuda.so under lib64/stubs, for linking on machines without a driver. "
     "Every call into it gives error 34.",
     "take the stubs folder out of LD_LIBRARY_PATH and out of the program's RPATH"},
    {"driver-version-mismatch", SEVERITY_ERROR, NULL,
     "NVIDIA's library and kernel module are of different versions",
     "libcuda must match the loaded kernel module (error 803). They differ after a driver upgrade "
     "without a restart, or when a container brings its own libcuda, such as one under "
     "/usr/local/cuda/compat that is older than the host's driver.",
     "restart the machine; in a container, take its compat folder off the library path"},
    {"compat-driver-unsupported", SEVERITY_ERROR, NULL,
     "a forward-compatibility driver library was loaded on a GPU that cannot use it",
     "CUDA images carry a newer libcuda for hosts with an older driver. It works only on "
     "data-centre GPUs, some RTX server models and Jetson; elsewhere it gives error 804. A driver "
     "upgrade without a restart gives the same error.",
     "restart after a driver upgrade; otherwise upgrade the host's driver, or remove the "
     "cuda-compat package"},
    {"fabric-manager-not-running", SEVERITY_ERROR, NULL, "NVIDIA's fabric manager is not running",
     "On a machine with NVSwitch, CUDA gives error 802 until the fabric manager has set up the "
     "links. Its version must equal the driver's.",
     "install nvidia-fabricmanager in the driver's version, and start it: sudo systemctl enable "
     "--now nvidia-fabricmanager"},
    {"wrong-vendor-build", SEVERITY_ERROR, NULL, "this build is not for this machine's GPU vendor",
     "The program was built for CUDA on a machine with only AMD GPUs, for ROCm on one with only "
     "NVIDIA GPUs, or for no GPU at all. A plain pip install of PyTorch gives the CUDA build on "
     "Linux, and the CPU build on Windows.",
     "install the build for your GPU's vendor"},
    {"jetson-wrong-libraries", SEVERITY_ERROR, rule_jetson,
     "this Jetson has loaded libraries for server Arm machines",
     "Up to JetPack 6, a Jetson needs the CUDA libraries of its JetPack. Those for server Arm "
     "machines (SBSA), which ordinary aarch64 wheels and images carry, have no code for its GPU or "
     "cannot talk to its driver.",
     "use the build for your JetPack; for ollama in a container, set JETSON_JETPACK=5 or 6"},
    {"library-missing", SEVERITY_ERROR, NULL,
     "a GPU library that the program needs cannot be found",
     "The loader does not find a library such as libcudart, libcublas, libcudnn or libamdhip64 in "
     "the version that the program was built for. Programs with optional backends then use the CPU "
     "without a word.",
     "install that library in that major version, or add its folder to LD_LIBRARY_PATH"},
    {"library-shadowed", SEVERITY_ERROR, rule_shadowed,
     "another copy of a GPU library wins over the one that the program needs",
     "LD_LIBRARY_PATH comes before the folders that a wheel or a bundle names, so a system copy of "
     "nvJitLink, cuDNN, cuBLAS or ROCr can be mixed with the program's own. In WSL, a Linux driver "
     "package hides the libcuda that Windows provides.",
     "run the program without LD_LIBRARY_PATH, or remove the other copy"},
    {"device-access-denied", SEVERITY_ERROR, NULL,
     "the GPU's device nodes are missing or do not open",
     "The machine has the GPU, but this process cannot open /dev/nvidia*, /dev/kfd or "
     "/dev/dri/renderD*: the kernel module is not loaded, the user is not in the owning group, or "
     "a container or cgroup withholds them. A running container can lose them when systemd "
     "reloads.",
     "give the process the device nodes: the render and video groups, --gpus all, or --device "
     "/dev/kfd --device /dev/dri"},
    {"uvm-unusable", SEVERITY_ERROR, NULL,
     "NVIDIA's nvidia_uvm kernel module is not loaded, or is broken",
     "CUDA needs nvidia_uvm, which nvidia-smi does not, so the GPU looks well while CUDA gives "
     "error 999 or 3. The module is loaded on demand, which a service or container may not be "
     "allowed to do, and it often breaks in a suspend.",
     "stop the GPU programs, then: sudo rmmod nvidia_uvm; sudo modprobe nvidia_uvm"},
    {"visible-devices-mask", SEVERITY_ERROR, rule_short_mask,
     "a *_VISIBLE_DEVICES variable hides GPUs from this program",
     "A list ends at its first invalid entry, and an empty one shows nothing. On AMD the lists "
     "stack: HIP_VISIBLE_DEVICES, or else CUDA_VISIBLE_DEVICES, counts among the GPUs that "
     "ROCR_VISIBLE_DEVICES leaves, and an NVIDIA UUID there hides every AMD GPU.",
     "unset the variable or correct it; on AMD, set only one of the three"},
    {"fork-after-init", SEVERITY_ERROR, NULL,
     "a forked child uses a GPU driver that its parent had initialised",
     "A driver does not survive fork, and gives error 3 in the child. Even counting the GPUs in "
     "the parent can initialise it.",
     "start workers with exec (in Python, the spawn start method), or touch the GPU only after "
     "forking"},
    {"driver-lacks-gpu", SEVERITY_ERROR, rule_driver_lacks_gpu,
     "this driver or ROCm version does not support this GPU",
     "The driver is older than the GPU, or has dropped it: 470 is the last for Kepler, and 580 for "
     "Maxwell, Pascal and Volta. No build can run on such a pair.",
     "use a driver branch that supports the GPU"},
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
    {"code-built-for-older-gpu", SEVERITY_ERROR, rule_older_code,
     "the code that this GPU gets was built for an older one, and lacks its features",
     "The driver falls back on code for an older architecture, in which FP16 (from 6.0), DP4A "
     "(6.1) or tensor cores (7.0) were compiled out. Host code that goes by the GPU then launches "
     "kernels that are empty, and ggml says \"has no device code compatible with CUDA arch\".",
     "rebuild for this GPU's own architecture, as with CMAKE_CUDA_ARCHITECTURES=native"},
    {"jit-compiler-missing", SEVERITY_ERROR, NULL, "the driver's PTX compiler is missing",
     "To compile PTX the driver loads libnvidia-ptxjitcompiler and libnvidia-nvvm, and without "
     "them gives error 221. Minimal driver packages and containers sometimes lack them.",
     "install the driver's compute libraries whole; in a container, update the NVIDIA Container "
     "Toolkit"},
    {"jit-disabled", SEVERITY_ERROR, rule_jit_disabled,
     "this GPU needs PTX compiled, and that is turned off",
     "With CUDA_DISABLE_PTX_JIT or CUDA_DISABLE_JIT set to 1 the driver ignores PTX, and gives "
     "error 223 when nothing else fits.",
     "unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT"},
    {"nvrtc-lacks-gpu", SEVERITY_ERROR, rule_nvrtc,
     "the run-time compiler does not know this GPU's architecture",
     "The program compiles kernels with NVRTC or ptxas, whose version is older than the GPU or has "
     "dropped it. CUDA 13 builds for nothing below compute 7.5, and Blackwell needs 12.8.",
     "install the build for a CUDA version that knows this GPU"},
    {"out-of-memory", SEVERITY_ERROR, NULL, "the GPU is out of memory",
     "The GPU and the code suit each other, but an allocation failed. Other processes may hold "
     "part of the memory.",
     "use a smaller model, context or batch, or end other programs on this GPU"},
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
    {"no-gpu-found", SEVERITY_ERROR, NULL, "the driver sees no GPU",
     "The driver gives error 100, and nothing else explains it: the machine or virtual machine has "
     "no GPU of this vendor, or none that this driver can start.",
     "check that lspci lists the GPU, and read the kernel log (dmesg) for NVRM or amdgpu"},
    {"gpu-init-failed", SEVERITY_ERROR, NULL, "the GPU driver failed to initialise",
     "Initialisation gave an error that no other finding explains.",
     "check that nvidia-smi or rocminfo works for the same user, and read the kernel log (dmesg)"},
    {"code-load-failed", SEVERITY_ERROR, rule_call_failed,
     "the driver did not load this program's GPU code",
     "A load of GPU code failed, and neither gpuguard's tables nor the error explain why.",
     "report it to the program's makers, with this diagnosis"},
    {"not-a-gpu-problem", SEVERITY_ERROR, rule_illegal_instruction,
     "the failure does not come from the GPU",
     "The evidence points elsewhere: a damaged or unsupported model file, too little system "
     "memory, or a build that uses instructions which this CPU lacks.",
     "download the model again, or use a build that suits the model and this CPU"},
    {"crash-in-gpu-call", SEVERITY_ERROR, rule_crash,
     "the program crashed in a GPU call or a GPU library",
     "A fatal signal or a GPU fault came from inside a driver call or a library with GPU code, or "
     "a call was entered and never left. A finding above this one, if there is one, is the "
     "likelier cause.",
     "read the kernel log (dmesg) for Xid or amdgpu errors, and send the program's makers the file "
     "from: gpuguard report"},
    {"cause-unknown", SEVERITY_ERROR, NULL, "the log shows a failure, but not its cause",
     "The log has an error line that names no cause gpuguard knows, and too few facts to work one "
     "out. The fault may also lie after start-up, in the program's own kernels.",
     "record the failure with: gpuguard run -- COMMAND"},
    {"support-lost", SEVERITY_ERROR, NULL, "this build no longer runs where the baseline did",
     "gpuguard check --baseline found a GPU and driver that the older build served and this one "
     "does not.",
     "restore the architecture, codec or runtime version; if the loss is meant, replace the "
     "baseline"},
    {"gpu-hidden", SEVERITY_WARNING, rule_gpu_hidden,
     "gpuguard hid a GPU that this program cannot use",
     "None of the program's code runs on this GPU by gpuguard's tables, and the real driver "
     "refused "
     "that code in a separate process. The GPU was left out of the device list while the driver "
     "initialised, for this process only. The finding beside this one gives the cause.",
     "see the cause above; GPUGUARD_MODE=observe turns hiding off"},
    {"cpu-fallback", SEVERITY_WARNING, rule_cpu_fallback, "the program went on without a GPU",
     "No process of the run had a GPU that it could use, or its log says that it chose the CPU. A "
     "finding above this one, if there is one, gives the reason.",
     "see the cause above; if there is none, run: gpuguard doctor PROGRAM"},
    {"jit-cache-unusable", SEVERITY_WARNING, rule_jit_cache,
     "compiled GPU code cannot be kept, so every start compiles it again",
     "The driver keeps compiled PTX in CUDA_CACHE_PATH, by default ~/.nv/ComputeCache, up to "
     "CUDA_CACHE_MAXSIZE. Services and containers often have a read-only or throw-away home.",
     "set CUDA_CACHE_PATH to a folder that the program can write and that lasts"},
    {"jit-compiled", SEVERITY_INFO, rule_jit, "GPU code is compiled when it is loaded",
     "The program has no machine code for this GPU, so the driver compiles its PTX or SPIR-V, or "
     "the program uses a run-time compiler. That works, but can add minutes to a start whose "
     "result is not cached. From ten seconds on it is a warning.",
     "nothing, if start-up is fast enough; a build for this GPU's own architecture needs no JIT"},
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
