#include "analyzer/engine/hip/start.h"

#include "analyzer/engine/evidence/host.h"

bool hip_has_kernel_driver(const Incident *incident)
{
    return !field_flag(incident->process->host_facts, "wsl");
}

bool hip_lacks_hardware(const Incident *incident)
{
    return hip_has_kernel_driver(incident) &&
           !host_has_hardware(incident->process->host_facts, API_HIP);
}

bool hip_kernel_has_gpus(const Incident *incident)
{
    return hip_has_kernel_driver(incident) && field_number(incident->process->rocm, "gpus");
}

bool hip_init_failed(const Incident *incident)
{
    return incident->process->stacks[API_HIP].init == INIT_FAILED;
}
