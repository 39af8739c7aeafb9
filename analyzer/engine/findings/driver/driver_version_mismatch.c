#include "analyzer/engine/cuda/start.h"
#include "analyzer/engine/evidence/host.h"
#include "analyzer/engine/findings/finding.h"
#include "core/cuda/types.h"

static bool module_differs(const Incident *incident)
{
    const Process *process = incident->process;
    const HostEvent *host = FACTS(process, host);
    const char *module = host->nvidia_module;
    const char *library = process->stacks[API_CUDA].driver.version;
    return host_has_usual_driver(process) && *module && strchr(library, '.') &&
           !string_equal(module, library) && !strstr(cuda_driver_path(incident), "compat");
}

static const ErrorRow errors[] = {
    {IN_CUDA, CU_SYSTEM_DRIVER_MISMATCH, CONFIRMED(RANK_CERTAIN), NULL},
    {IN_CUDA, ANY_START_ERROR, CONFIRMED(RANK_HOST), module_differs},
};

static const SignRow signs[] = {
    {"driver/library version mismatch", SIGN_SURE,
     "Failed to initialize NVML: Driver/library version mismatch"},
    {"nvrm: api mismatch", SIGN_SURE,
     "NVRM: API mismatch: the client has the version 570.86.15, but this kernel module has the "
     "version 565.57.01."},
    {"kernel version*does not match dso version", SIGN_LIKELY,
     "kernel version 535.104.5 does not match DSO version 535.113.1 -- cannot find working "
     "devices"},
    {"version mismatch between driver and cuda driver library", SIGN_LIKELY | SIGN_AT_START_UP,
     "level=WARN msg=\"version mismatch between driver and cuda driver library - reboot may be "
     "required\""},
};

const Cause cause_driver_version_mismatch = {
    .id = "driver-version-mismatch",
    .severity = SEVERITY_ERROR,
    .summary = "NVIDIA's library and kernel module are of different versions",
    .explanation = "libcuda must match the loaded kernel module (error 803). They differ after a "
                   "driver upgrade without a restart, or when a container brings its own libcuda, "
                   "such as one under /usr/local/cuda/compat that is older than the host's driver.",
    .fix = "restart the machine; in a container, take its compat folder off the library path",
    .signs = ROWS(signs),
    .errors = ROWS(errors),
};
