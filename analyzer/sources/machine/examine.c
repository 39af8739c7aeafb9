#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/libraries.h"

#include <stdlib.h>

typedef struct {
    const LiveMachine *live;
    const Recorder *recorder;
    ApiId api;
} Exam;

static bool has_hardware(const LiveMachine *live, ApiId api)
{
    return api_of(api)->has_hardware(&live->host.event);
}

/* The first API whose GPUs the machine has, or API_COUNT. */
static ApiId api_with_hardware(const LiveMachine *live)
{
    ApiId api = 0;
    while (api < API_COUNT && !has_hardware(live, api))
        api++;
    return api;
}

/* On WSL and in sandboxes, a driver is all that shows of a GPU. */
static bool is_served(const LiveMachine *live, ApiId api)
{
    return has_hardware(live, api) || (live->drivers[api] && api_with_hardware(live) == API_COUNT);
}

static void record_missing_driver(const Exam *exam)
{
    const Api *api = api_of(exam->api);
    const ApiId present = api_with_hardware(exam->live);
    const bool lacks_gpu = !has_hardware(exam->live, exam->api);
    if (lacks_gpu && present != API_COUNT) {
        record_sign(exam->recorder, exam->api, CAUSE_WRONG_VENDOR_BUILD, CONFIDENCE_CONFIRMED,
                    string_new("this is a %s build, and the machine has only %s GPUs", api->name,
                               api_of(present)->vendor_name));
        return;
    }
    Text text = {0};
    text_add(&text, "the loader finds no %s%s", api->system_driver,
             exam->live->host.event.container ? " in this container" : "");
    if (lacks_gpu)
        text_add(&text, ", and no %s GPU is to be seen", api->vendor_name);
    record_sign(exam->recorder, exam->api, CAUSE_DRIVER_MISSING, CONFIDENCE_CONFIRMED,
                must(text.data));
}

static const char *start_call(const Api *api)
{
    const ApiCall *call = api->calls;
    while (call->role != CALL_START)
        call++;
    return call->name;
}

/* The probe has started the machine's own driver, as the program would. */
static void record_driver_start(const Exam *exam, const Plan *plan, const Probe *probe)
{
    const char *call = start_call(api_of(exam->api));
    if (plan->listed || probe->state == PROBE_TIMED_OUT)
        emit(exam->recorder, EVENT(enter, .call = call));
    else
        record_sign(exam->recorder, exam->api, CAUSE_GPU_INIT_FAILED, CONFIDENCE_LIKELY,
                    string_new("%s does not load, or crashes in %s", probe->driver, call));
    if (plan->listed)
        emit(exam->recorder, EVENT(leave, .call = call, .result = plan->listing.result));
}

static void examine_stack(const Exam *exam, const Program *program, const char *own_driver)
{
    const bool on_machine = api_of(exam->api)->system_driver[0];
    Probe probe;
    Plan *plan = live_plan(exam->live, exam->api, program, own_driver, &probe);
    plan_withdraw(plan, ACTION_KEEP_OBSERVING);
    if (on_machine && !probe.driver) {
        record_missing_driver(exam);
    } else {
        record_driver(exam->recorder, exam->api, probe.driver, &plan->listing.machine.driver);
        record_stack(exam->recorder, &root_live, plan, program, "");
        if (on_machine)
            record_driver_start(exam, plan, &probe);
    }
    record_plan(exam->recorder, plan, program, &probe);
    plan_free(plan);
}

static void record_opening(const LiveMachine *live, const char *name, const Recorder *recorder)
{
    record_process(recorder, (ProcessEvent){.exe = name});
    emit(recorder, &(Event){.kind = EVENT_host, .host = live->host.event});
}

static void examine_backend(const LiveMachine *live, const Backend *backend,
                            const Recorder *recorder)
{
    record_opening(live, backend->folder, recorder);
    EACH (library, backend->program.libraries, backend->program.count)
        record_library(recorder, library);
    char *driver = libraries_examine(backend, recorder);
    char major[16];
    STRING_FORMAT(major, "%d", LEVEL_MAJOR(backend->runtime));
    if (backend->runtime)
        emit(recorder, EVENT(runtime, .version = major, .level = backend->runtime));
    examine_stack(&(Exam){live, recorder, backend->api}, &backend->program, driver);
    free(driver);
}

/* Whatever HIP is installed need not be the one that a program brings, so for such an API only the
 * kernel is asked. */
static void examine_machine(const LiveMachine *live, const Recorder *recorder)
{
    Text vendors = {0};
    bool any = false;
    record_opening(live, "", recorder);
    for (ApiId api = 0; api < API_COUNT; api++) {
        text_separate(&vendors, " or ");
        text_put(&vendors, api_of(api)->vendor_name);
        any |= is_served(live, api);
        if (is_served(live, api))
            examine_stack(&(Exam){live, recorder, api}, &(Program){0}, NULL);
    }
    if (!any)
        record_sign(recorder, API_COUNT, CAUSE_NO_GPU_FOUND, CONFIDENCE_CONFIRMED,
                    string_new("no %s GPU is on the PCI bus, and no driver is installed",
                               text_string(&vendors)));
    text_free(&vendors);
}

void doctor_examine(const LiveMachine *live, const Backends *backends, const Recorder *recorder)
{
    /* A backend for another vendor is beside the point when there is one for this machine's. */
    bool any_fits = false;
    EACH (backend, backends->items, backends->count)
        any_fits |= is_served(live, backend->api);
    EACH (backend, backends->items, backends->count)
        if (!any_fits || is_served(live, backend->api))
            examine_backend(live, backend, recorder);
    if (!backends->count)
        examine_machine(live, recorder);
}
