/* Compiles at run time: NVRTC, HIPRTC, and the last step of the driver's linker. */
#include "shim/crash.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/lookup.h"
#include "shim/step.h"
#include "shim/trace.h"

#include <string.h>

enum { ARCHITECTURES_MAX = 64 };

static const char *target_option(int count, const char *const *options)
{
    static const char *const names[] = {"--gpu-architecture", "-arch", "--offload-arch"};
    for (int i = 0; options && i < count; i++)
        EACH (name, names, options[i] ? COUNT(names) : 0)
            if (string_starts(options[i], *name)) {
                const char *rest = options[i] + strlen(*name);
                return *rest ? rest + 1 : i + 1 < count && options[i + 1] ? options[i + 1] : "";
            }
    return "";
}

/* NVRTC can list what it builds for, which tells a wrong target from any other wrong option. */
static void add_supported_targets(Text *event, const Site *site)
{
    int (*get_count)(int *) = lookup_beside(site->real, "nvrtcGetNumSupportedArchs");
    int (*get_list)(int *) = lookup_beside(site->real, "nvrtcGetSupportedArchs");
    int list[ARCHITECTURES_MAX];
    int count = 0;
    if (!get_count || !get_list || get_count(&count) != 0 || count <= 0 ||
        count > ARCHITECTURES_MAX || get_list(list) != 0)
        return;
    text_add(event, ",\"supported\":[");
    for (int i = 0; i < count; i++)
        text_add(event, "%s%d", i ? "," : "", list[i]);
    text_add(event, "]");
}

static Step compile_begin(const Site *site, const char *target)
{
    const Intrusion intrusion = host_enter();
    Step step = {.site = site, .origin = "", .entered = trace_has_room()};
    crash_arm();
    inventory_refresh();
    if (step.entered) {
        Text event = call_event(site);
        event_string(&event, "target", target);
        event_write(&event);
    }
    step.call = call_start(site);
    host_leave(intrusion);
    return step;
}

static int compile_end(Step *step, const char *target, int result)
{
    const Intrusion intrusion = host_enter();
    Text event = call_leave(&step->call, result);
    if (result && step->site->hook == HOOK_nvrtcCompileProgram)
        add_supported_targets(&event, step->site);
    if (step->entered)
        event_write(&event);
    text_free(&event);
    if (step->entered && !result)
        trace_jit(step, target, 0, "unknown");
    host_leave(intrusion);
    return result;
}

int hook_nvrtcCompileProgram(const Site *site, void *program, int count, const char *const *options)
{
    const char *target = target_option(count, options);
    Step step = compile_begin(site, target);
    return compile_end(&step, target, REAL(nvrtcCompileProgram, site)(program, count, options));
}

int hook_hiprtcCompileProgram(const Site *site, void *program, int count,
                              const char *const *options)
{
    return hook_nvrtcCompileProgram(site, program, count, options);
}

int hook_cuLinkComplete(const Site *site, void *state, void **cubin, size_t *size)
{
    Step step = compile_begin(site, "");
    return compile_end(&step, "", REAL(cuLinkComplete, site)(state, cubin, size));
}
