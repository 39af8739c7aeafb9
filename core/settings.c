#include "core/settings.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const mode_names[MODE_COUNT] = {"guard", "observe", "off"};
const char *const log_names[LOG_COUNT] = {"quiet", "notice", "info"};

static const char *const gpu_settings[] = {
    "CUDA_VISIBLE_DEVICES",
    "CUDA_DEVICE_ORDER",
    "CUDA_MODULE_LOADING",
    "CUDA_FORCE_PTX_JIT",
    "CUDA_FORCE_JIT",
    "CUDA_DISABLE_PTX_JIT",
    "CUDA_DISABLE_JIT",
    "CUDA_CACHE_DISABLE",
    "CUDA_CACHE_PATH",
    "CUDA_CACHE_MAXSIZE",
    "CUDA_FORCE_PRELOAD_LIBRARIES",
    "CUDA_LAUNCH_BLOCKING",
    "CUDA_MPS_PIPE_DIRECTORY",
    "NVIDIA_VISIBLE_DEVICES",
    "NVIDIA_DRIVER_CAPABILITIES",
    "ROCR_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "GPU_DEVICE_ORDINAL",
    "HSA_OVERRIDE_GFX_VERSION",
    "HSA_XNACK",
    "HSA_ENABLE_SDMA",
    "HIP_ENABLE_DEFERRED_LOADING",
    "ROCBLAS_TENSILE_LIBPATH",
    "ROCM_PATH",
    "HIP_PATH",
    "OLLAMA_LLM_LIBRARY",
};

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The position of the variable's value among `names`, in any letter case; 0 is the default. */
static int choice(const char *variable, const char *const *names, int count, int unset, int invalid)
{
    const char *value = setting(variable);
    for (int i = 0; value && i < count; i++)
        if (strcasecmp(value, names[i]) == 0)
            return i;
    return value ? invalid : unset;
}

Mode settings_mode(void)
{
    return (Mode)choice("GPUGUARD_MODE", mode_names, MODE_COUNT, MODE_GUARD, MODE_OBSERVE);
}

LogLevel settings_log(void)
{
    return (LogLevel)choice("GPUGUARD_LOG", log_names, LOG_COUNT, LOG_NOTICE, LOG_NOTICE);
}

void settings_complain(Text *into)
{
    if (choice("GPUGUARD_MODE", mode_names, MODE_COUNT, 0, -1) < 0)
        text_add(into, "GPUGUARD_MODE must be guard, observe or off, so nothing will be hidden");
    if (choice("GPUGUARD_LOG", log_names, LOG_COUNT, 0, -1) < 0) {
        text_separate(into, "; ");
        text_add(into, "GPUGUARD_LOG must be quiet, notice or info");
    }
}

bool settings_trace_root(Text *into)
{
    const char *chosen = setting("GPUGUARD_DIR");
    const char *logs = setting("LOGS_DIRECTORY");
    const char *state = setting("XDG_STATE_HOME");
    const char *home = setting("HOME");
    if (chosen && chosen[0] != '/') {
        char *here = getcwd(NULL, 0);
        if (here)
            text_add(into, "%s/%s", here, chosen);
        free(here);
    } else if (chosen) {
        text_add(into, "%s", chosen);
    } else if (logs && logs[0] == '/') {
        text_append(into, logs, strcspn(logs, ":"));
    } else if (state && state[0] == '/') {
        text_add(into, "%s/gpuguard", state);
    } else if (home && home[0] == '/') {
        text_add(into, "%s/.local/state/gpuguard", home);
    }
    return into->length && !into->failed;
}

bool variable_is_gpu_setting(const char *assignment)
{
    char name[64];
    string_copy(name, smaller(sizeof name, strcspn(assignment, "=") + 1), assignment);
    static const char per_node[] = "HSA_OVERRIDE_GFX_VERSION_";
    const char *node = name + strlen(per_node);
    if (string_starts(name, per_node))
        return string_number(&node) >= 0 && !*node;
    return string_index(name, gpu_settings, COUNT(gpu_settings), -1) >= 0;
}
