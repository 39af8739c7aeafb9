#include "analyzer/engine/hip/start.h"

#include "analyzer/engine/evidence/host.h"

bool hip_has_kernel_driver(const Incident *incident)
{
    return !FACTS(incident->process, host)->wsl;
}

bool hip_lacks_hardware(const Incident *incident)
{
    return hip_has_kernel_driver(incident) && !host_has_hardware(incident->process, API_HIP);
}

bool hip_kernel_has_gpus(const Incident *incident)
{
    return hip_has_kernel_driver(incident) && FACTS(incident->process, rocm)->gpus;
}

bool hip_init_failed(const Incident *incident)
{
    return incident->process->stacks[API_HIP].init == INIT_FAILED;
}
