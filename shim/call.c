#include "shim/call.h"

#include "guard/process.h"
#include "shim/host.h"
#include "shim/trace.h"

Text call_event(const Site *site)
{
    Text event = event_begin("enter");
    event_string(&event, "call", hook_name(site->hook));
    return event;
}

Call call_start(const Site *site)
{
    return (Call){.hook = site->hook, .began_us = clock_monotonic_us()};
}

Text call_leave(Call *call, int result)
{
    call->us = clock_monotonic_us() - call->began_us;
    Text event = event_begin("leave");
    event_string(&event, "call", hook_name(call->hook));
    event_number(&event, "result", result);
    event_number(&event, "us", call->us);
    return event;
}

Call call_enter_plain(const Site *site)
{
    const Intrusion intrusion = host_enter();
    Text event = call_event(site);
    event_write(&event);
    const Call call = call_start(site);
    host_leave(intrusion);
    return call;
}

int call_leave_plain(Call *call, int result)
{
    const Intrusion intrusion = host_enter();
    Text event = call_leave(call, result);
    event_write(&event);
    host_leave(intrusion);
    return result;
}
