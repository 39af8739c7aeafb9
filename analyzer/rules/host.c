/* What the host's facts say about a driver that did not start. */
#include "analyzer/rules/rules.h"
#include "core/cuda/types.h"
#include "core/hip/tables.h"
#include "core/mask.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *const mask_variables[] = {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                             "ROCR_VISIBLE_DEVICES"};

const char *process_mask_variable(const Process *process, ApiId api)
{
    EACH (name, mask_variables, api == API_HIP ? COUNT(mask_variables) : 1)
        if (process_variable(process, *name))
            return *name;
    return NULL;
}

void clue_masks(Finding *finding, const Process *process)
{
    EACH (name, mask_variables, COUNT(mask_variables))
        if (process_variable(process, *name)) {
            char *text = string_new("%s=%s", *name, process_variable(process, *name));
            finding_clue_about(finding, "setting", *name, text);
            free(text);
        }
}

static bool is_node_of(const char *path, ApiId api)
{
    return string_starts(path, "/dev/nvidia") == (api == API_CUDA);
}

/* The errno of the nodes whose names go on from `stem` with a number or not at all; 0 if any opens.
 */
static int node_error(const Process *process, const char *stem)
{
    int error = 0;
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(process->host_facts, "nodes"), path, value)
        if (string_starts(path, stem) && strchr("0123456789", path[strlen(stem)]) &&
            !(error = (int)json_integer_value(value)))
            return 0;
    return error;
}

bool host_has_hardware(const json_t *host, ApiId api)
{
    if (api == API_HIP)
        return field_number(host, "amd_cards") || field_flag(host, "amd_module");
    return field_number(host, "nvidia_cards") || *field_string(host, "nvidia_module") ||
           field_number(host, "jetson");
}

static bool any_render_node_refuses(const Process *process)
{
    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(process->host_facts, "nodes"), path, value)
        if (string_starts(path, "/dev/dri/") && json_integer_value(value) == EACCES)
            return true;
    return false;
}

static const char *absent_cause(const json_t *host, ApiId api)
{
    return host_has_hardware(host, !api) ? "wrong-vendor-build" : "no-gpu-found";
}

static const char *amd_cause(const Process *process)
{
    const char *name = NULL;
    json_t *value = NULL;
    GfxTarget target;
    json_object_foreach (process->variables, name, value)
        if (string_starts(name, "HSA_OVERRIDE_GFX") && json_is_string(value) &&
            !gfx_of_override(json_string_value(value), &target))
            return "gfx-override-wrong";
    if (*field_string(process->rocm, "problem"))
        return "gpu-init-failed";
    if (field_flag(process->host_facts, "wsl"))
        return process->stacks[API_HIP].init == INIT_FAILED ? "library-shadowed" : NULL;
    if (!host_has_hardware(process->host_facts, API_HIP))
        return absent_cause(process->host_facts, API_HIP);
    if (node_error(process, "/dev/kfd") || node_error(process, "/dev/dri/renderD") ||
        any_render_node_refuses(process))
        return "device-access-denied";
    if (field_number(process->rocm, "gpus") && process_mask_variable(process, API_HIP))
        return "visible-devices-mask";
    if (!field_number(process->rocm, "gpus"))
        return "no-gpu-found";
    return process->stacks[API_HIP].init == INIT_FAILED ? "gpu-init-failed" : "driver-lacks-gpu";
}

static bool asks_for_no_gpu(const char *mask)
{
    return mask && (!*mask || string_equal(mask, "-1"));
}

static const char *nvidia_cause(const Process *process, int number)
{
    const json_t *host = process->host_facts;
    const Stack *stack = &process->stacks[API_CUDA];
    const char *path = stack->driver_path ? stack->driver_path : "";
    const char *module = field_string(host, "nvidia_module");
    const char *mask = process_variable(process, "CUDA_VISIBLE_DEVICES");
    const bool by_mask = mask && (number == CU_NO_DEVICE || number == CU_INVALID_DEVICE);
    if (number == CU_NOT_INITIALIZED && process->forked_after_init)
        return "fork-after-init";
    if (by_mask && asks_for_no_gpu(mask))
        return "visible-devices-mask";
    if (field_flag(host, "wsl") && !strstr(path, "/wsl/"))
        return "library-shadowed";
    if (field_number(host, "jetson") && strstr(path, "libcuda.so.") &&
        !string_ends(path, ".so.1.1") && !string_ends(path, ".so.1"))
        return "jetson-wrong-libraries";

    const bool has_nodes = host && !field_flag(host, "wsl") && !field_number(host, "jetson");
    if (has_nodes && *module && strchr(stack->driver.version, '.') &&
        !string_equal(module, stack->driver.version) && !strstr(path, "compat"))
        return "driver-version-mismatch";
    if (has_nodes && !host_has_hardware(host, API_CUDA) &&
        (number == CU_NO_DEVICE || !stack->driver.level))
        return absent_cause(host, API_CUDA);
    if (has_nodes && host_has_hardware(host, API_CUDA) &&
        (node_error(process, "/dev/nvidiactl") || node_error(process, "/dev/nvidia")))
        return "device-access-denied";
    if (by_mask)
        return "visible-devices-mask";
    if (number == CU_UNKNOWN || number == CU_NOT_INITIALIZED ||
        (has_nodes && *module && node_error(process, "/dev/nvidia-uvm")))
        return "uvm-unusable";
    return number == CU_NO_DEVICE ? "no-gpu-found" : "gpu-init-failed";
}

Suspects host_suspects(const Process *process, ApiId api, int number)
{
    const char *cause = api == API_HIP ? amd_cause(process) : nvidia_cause(process, number);
    const bool inferred =
        string_equal(cause, "library-shadowed") || string_equal(cause, "jetson-wrong-libraries") ||
        (string_equal(cause, "uvm-unusable") && !node_error(process, "/dev/nvidia-uvm"));
    return (Suspects){{cause}, inferred ? CONFIDENCE_LIKELY : CONFIDENCE_CONFIRMED, NULL};
}

static void clue_host(Finding *finding, const Process *process, ApiId api)
{
    const json_t *host = process->host_facts;
    Text text = {0};
    text_add(&text, "%d NVIDIA and %d AMD GPUs on the PCI bus", field_int(host, "nvidia_cards"),
             field_int(host, "amd_cards"));
    if (api == API_HIP)
        text_add(&text, "; amdgpu %s", field_flag(host, "amd_module") ? "loaded" : "not loaded");
    else if (*field_string(host, "nvidia_module"))
        text_add(&text, "; kernel module %s, nvidia_uvm %s", field_string(host, "nvidia_module"),
                 field_flag(host, "uvm_module") ? "loaded" : "not loaded");
    else
        text_add(&text, "; no NVIDIA kernel module");
    text_add(&text, "%s%s%s", field_flag(host, "container") ? "; in a container" : "",
             field_flag(host, "wsl") ? "; WSL" : "",
             field_number(host, "jetson") ? "; Jetson" : "");
    finding_clue(finding, "host", "%s", text_string(&text));
    text_free(&text);

    const char *path = NULL;
    json_t *value = NULL;
    json_object_foreach (host_has_hardware(host, api) && !field_flag(host, "wsl")
                             ? json_object_get(host, "nodes")
                             : NULL,
                         path, value)
        if (is_node_of(path, api) && json_integer_value(value)) {
            text_separate(&text, "; ");
            text_add(&text, "%s: %s", path, strerror((int)json_integer_value(value)));
        }
    if (text.length)
        finding_clue(finding, "nodes", "%s", text.data);
    text_free(&text);
}

static const char *access_fix(const Process *process, ApiId api)
{
    const json_t *host = process->host_facts;
    const int error = node_error(process, api == API_HIP ? "/dev/kfd" : "/dev/nvidiactl");
    if (error == EACCES || any_render_node_refuses(process))
        return "add this user to the group that owns the device nodes (render or video), and log "
               "in again";
    if (api == API_HIP ? !field_flag(host, "amd_module") : !*field_string(host, "nvidia_module"))
        return api == API_HIP ? "load the kernel driver: sudo modprobe amdgpu"
                              : "load the kernel driver: sudo modprobe nvidia (with Secure "
                                "Boot it must be signed)";
    if (field_flag(host, "container"))
        return api == API_HIP
                   ? "start the container with --device /dev/kfd --device /dev/dri"
                   : "start the container with --gpus all; if it had the GPU before, restart it";
    return NULL;
}

void host_explain(Finding *finding, const Process *process, ApiId api)
{
    const char *id = finding->cause->id;
    const char *path = process->stacks[api].driver_path;
    const char *fix = NULL;
    if (path && *path)
        finding_clue(finding, "loaded", "%s", path);
    if (process->host_facts)
        clue_host(finding, process, api);
    if (string_equal(id, "visible-devices-mask")) {
        clue_masks(finding, process);
        const char *variable = process_mask_variable(process, api);
        if (variable && asks_for_no_gpu(process_variable(process, variable)) &&
            (api == API_CUDA || variable != mask_variables[0]))
            finding->severity = SEVERITY_WARNING;
    } else if (string_equal(id, "device-access-denied")) {
        fix = access_fix(process, api);
    } else if (string_equal(id, "library-shadowed") && field_flag(process->host_facts, "wsl")) {
        fix = api == API_HIP ? "remove the bundled libhsa-runtime64, so that the one for WSL "
                               "in /opt/rocm/lib is used"
                             : "remove the Linux driver packages from WSL, or put "
                               "/usr/lib/wsl/lib first in LD_LIBRARY_PATH";
    }
    if (fix && !finding->fix.length)
        text_add(&finding->fix, "%s", fix);
}

/* A log does not say what a list showed, but one that is empty or no list at all shows nothing. */
static void check_logged_masks(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    EACH (name, mask_variables,
          field_flag(process->log, "gpu_worked") ? 0 : COUNT(mask_variables)) {
        const char *list = process_variable(process, *name);
        if (!list || (*list >= '0' && *list <= '9') || string_starts(list, "GPU-") ||
            string_starts(list, "MIG-"))
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_LIKELY, "");
        finding->severity = asks_for_no_gpu(list) ? SEVERITY_WARNING : SEVERITY_ERROR;
        clue_masks(finding, process);
    }
}

/* A list that shows fewer GPUs than it has entries ends at a bad one. -1 ends it on purpose. */
void rule_short_mask(const Inquiry *inquiry)
{
    const Process *process = inquiry->process;
    if (process->log)
        check_logged_masks(inquiry);
    for (ApiId api = 0; api < API_COUNT && !process->log; api++) {
        const char *hip = api == API_HIP ? process_variable(process, "HIP_VISIBLE_DEVICES") : NULL;
        const char *variable = process_mask_variable(process, api);
        const char *list = hip ? hip : variable ? process_variable(process, variable) : NULL;
        size_t shown = 0;
        Mask mask;
        EACH (record, process->gpus, process->gpu_count)
            shown += record->gpu.api == api;
        if (!list || !shown || !mask_split(list, &mask) || mask.count <= shown ||
            string_equal(mask.entries[shown], "-1"))
            continue;
        Finding *finding = finding_open(inquiry, CONFIDENCE_CONFIRMED, "short");
        finding->severity = SEVERITY_WARNING;
        clue_masks(finding, process);
        finding_clue(finding, "effect",
                     "%zu entries show only %zu of this vendor's GPUs; a list ends at the first "
                     "entry that names none",
                     mask.count, shown);
    }
}
