#include "shim/hooks/compile.h"

#include "shim/hooks/crash.h"
#include "shim/hooks/inventory.h"
#include "shim/host/host.h"
#include "shim/trace/trace.h"

const char *compile_target(int count, const char *const *options)
{
    for (int i = 0; options && i < count; i++) {
        const size_t length = options[i] ? strcspn(options[i], "= ") : 0;
        if (!length || !words_have("--gpu-architecture -arch --offload-arch", options[i], length))
            continue;
        if (options[i][length])
            return options[i] + length + 1;
        return i + 1 < count && options[i + 1] ? options[i + 1] : "";
    }
    return "";
}

Step compile_begin(const Site *site, const char *target)
{
    const Intrusion intrusion = host_enter();
    Step step = {.site = site, .origin = "", .entered = trace_has_room()};
    crash_arm();
    inventory_note(site->real);
    if (step.entered)
        call_trace_enter(site, (EnterEvent){.target = target});
    step.call = call_start(site);
    host_leave(intrusion);
    return step;
}

int compile_end(Step *step, const char *target, int result, Numbers supported)
{
    const Intrusion intrusion = host_enter();
    call_stop(&step->call);
    if (result)
        inventory_refresh();
    if (result && !step->entered)
        call_trace_enter(step->site, (EnterEvent){.target = target});
    if (result || step->entered)
        call_trace_leave(&step->call, (LeaveEvent){.result = result, .supported = supported});
    if (step->entered && !result)
        trace_jit(step, target, 0, "unknown");
    host_leave(intrusion);
    return result;
}
