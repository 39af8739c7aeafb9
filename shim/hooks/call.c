#include "shim/hooks/call.h"

#include "guard/process.h"
#include "shim/host/host.h"
#include "shim/trace/trace.h"

void call_trace_enter(const Site *site, EnterEvent enter)
{
    enter.call = site->call->name;
    trace(&(Event){.kind = EVENT_enter, .enter = enter});
}

void call_trace_leave(const Call *call, LeaveEvent leave)
{
    leave.call = call->call->name;
    leave.us = call->us;
    trace(&(Event){.kind = EVENT_leave, .leave = leave});
}

Call call_start(const Site *site)
{
    return (Call){.call = site->call, .began_us = clock_monotonic_us()};
}

void call_stop(Call *call)
{
    call->us = clock_monotonic_us() - call->began_us;
}

Call call_enter_plain(const Site *site, const char *mask)
{
    const Intrusion intrusion = host_enter();
    call_trace_enter(site, (EnterEvent){.mask = mask});
    const Call call = call_start(site);
    host_leave(intrusion);
    return call;
}

int call_leave_plain(Call *call, int result)
{
    const Intrusion intrusion = host_enter();
    call_stop(call);
    call_trace_leave(call, (LeaveEvent){.result = result});
    host_leave(intrusion);
    return result;
}
