#include "analyzer/engine/cuda/start.h"

#include "analyzer/engine/evidence/host.h"
#include "core/cuda/tables.h"
#include "core/cuda/types.h"

const char *cuda_driver_path(const Incident *incident)
{
    const char *path = incident->process->stacks[API_CUDA].driver_path;
    return path ? path : "";
}

bool cuda_lacks_hardware(const Incident *incident)
{
    const Process *process = incident->process;
    return host_has_usual_driver(process) && !host_has_hardware(process, API_CUDA) &&
           (incident->number == CU_NO_DEVICE || cuda_driver_is_unknown(incident));
}

bool cuda_driver_is_unknown(const Incident *incident)
{
    return !incident->process->stacks[API_CUDA].driver.level;
}

bool cuda_driver_suits_runtime(const Incident *incident)
{
    const Process *process = incident->process;
    return process->runtime.level &&
           cuda_level_for_runtime(process->runtime.level) <= process->stacks[API_CUDA].driver.level;
}
