#include "analyzer/engine/evidence/host.h"
#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static bool node_refuses(const Incident *incident)
{
    const Process *process = incident->process;
    const HostEvent *host = FACTS(process, host);
    return host_has_usual_driver(process) && *host->nvidia_module &&
           host_node_error(process, "/dev/nvidia-uvm");
}

static bool is_on_linux(const Incident *incident)
{
    return !FACTS(incident->process, log)->windows;
}

static bool did_not_fork(const Incident *incident)
{
    const Process *process = incident->process;
    return is_of_start(incident) ? !FACTS(process, process)->forked_after_init
                                 : process->traits.never_forks;
}

static const ErrorRow errors[] = {
    {IN_CUDA, ANY_START_ERROR, CONFIRMED(RANK_USUAL), node_refuses},
    {IN_CUDA, CU_UNKNOWN, LIKELY(RANK_USUAL), is_on_linux},
    {IN_CUDA, CU_NOT_INITIALIZED, LIKELY(RANK_USUAL), did_not_fork},
    {IN_CUDA, CU_NOT_INITIALIZED, CANDIDATE(ASK_RUN), NULL},
    {IN_CUDA, CU_DEVICE_UNAVAILABLE, CANDIDATE("nvidia-smi"), NULL},
};

static const SignRow signs[] = {
    {"nvidia-uvm*no such", SIGN_LIKELY | SIGN_AT_START_UP,
     "stat /dev/nvidia-uvm: no such file or directory"},
    {"nvidia_uvm*not found", SIGN_LIKELY | SIGN_AT_START_UP,
     "modprobe: FATAL: Module nvidia_uvm not found in directory /lib/modules/6.8.0-51-generic"},
    {"could not insert 'nvidia_uvm'", SIGN_LIKELY | SIGN_AT_START_UP,
     "modprobe: ERROR: could not insert 'nvidia_uvm': Unknown symbol in module"},
};

const Cause cause_uvm_unusable = {
    .id = "uvm-unusable",
    .severity = SEVERITY_ERROR,
    .summary = "NVIDIA's nvidia_uvm kernel module is not loaded, or is broken",
    .explanation = "CUDA needs nvidia_uvm, which nvidia-smi does not, so the GPU looks well while "
                   "CUDA gives error 999 or 3. The module is loaded on demand, which a service or "
                   "container may not be allowed to do, and it often breaks in a suspend.",
    .fix = "stop the GPU programs, then: sudo rmmod nvidia_uvm; sudo modprobe nvidia_uvm",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
