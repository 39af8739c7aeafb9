#include "analyzer/engine/cuda/start.h"

#include "analyzer/engine/cuda/lore.h"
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

static bool has_module(const HostEvent *host)
{
    return *host->nvidia_module != '\0';
}

static void describe_module(const HostEvent *host, Text *into)
{
    if (has_module(host))
        text_add(into, "kernel module %s, nvidia_uvm %s", host->nvidia_module,
                 host->uvm_module ? "loaded" : "not loaded");
    else
        text_put(into, "no NVIDIA kernel module");
}

static bool runtime_is_too_new(const Process *process)
{
    const Stack *stack = &process->stacks[API_CUDA];
    /* A program may ask for newer interfaces than there are, and go on without them. A log that
     * shows a working GPU has a forward-compatibility driver in place of the one that it names. */
    const bool went_on = (stack->init != INIT_NOT_CALLED && !process->runtime.version[0]) ||
                         FACTS(process, log)->gpu_worked;
    return stack->driver.level &&
           stack->driver.level < cuda_level_for_runtime(process->runtime.level) && !went_on;
}

const StartLore cuda_start = {
    .stub_error = CU_STUB_LIBRARY,
    .misuse_error = CU_INVALID_VALUE,
    .lists = (const char *const[]){"CUDA_VISIBLE_DEVICES", NULL},
    .control_node = "/dev/nvidiactl",
    .node_stems = (const char *const[]){"/dev/nvidia", NULL},
    .has_module = has_module,
    .describe_module = describe_module,
    .runtime_is_too_new = runtime_is_too_new,
};
