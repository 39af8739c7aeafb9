/* The guard around cuInit. */
#include "shim/announce.h"
#include "shim/call.h"
#include "shim/cuda.h"
#include "shim/environment.h"
#include "shim/host.h"
#include "shim/inventory.h"
#include "shim/modules.h"
#include "shim/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAILURES_TRACED = 8 };

static struct {
    Machine *_Atomic visible; /* set once cuInit has succeeded */
    _Atomic pid_t owner;

    /* After a failure the host may call again, and must not get the hidden GPUs then. */
    _Atomic int failures;
    Plan *plan;
    char *planned_for; /* the user's list at that time, or NULL */
} state;

/* All that one call needs from the dynamic loader, gathered before the lock is taken: a thread
 * inside dlopen may be waiting for that lock in a constructor. */
typedef struct {
    const Site *site;
    CudaDriver driver;
    Program program;
    HostProbe host;
} Attempt;

const Machine *cuda_visible(void)
{
    return state.visible;
}

const Gpu *cuda_current_gpu(const Site *site)
{
    static THREAD_LOCAL struct {
        const void *real;
        uint32_t unloads;
        CuResult (*get_device)(CuDevice *);
    } known;
    const Machine *machine = state.visible;
    const uint32_t unloads = modules_generation().unloads;
    if (machine && (!known.real || known.unloads != unloads)) {
        CudaDriver driver;
        cuda_driver_open(site, &driver);
        known.real = site->real;
        known.unloads = unloads;
        known.get_device = driver.cuda.cuCtxGetDevice;
        cuda_driver_close(&driver);
    }
    CuDevice device = 0;
    const bool found = machine && known.get_device && known.get_device(&device) == CU_OK &&
                       device >= 0 && (size_t)device < machine->count;
    return found ? &machine->gpus[device] : NULL;
}

/* NVML costs the host time and memory, so there it is asked only when someone is looking. */
static bool wants_nvml(const Attempt *attempt, const Plan *plan)
{
    Module nvml;
    return host_mode() == MODE_OBSERVE || settings_log() == LOG_INFO || getenv("GPUGUARD_RUN") ||
           module_named("libnvidia-ml.so", &nvml) ||
           (!attempt->driver.driver.version[0] && !plan->listing.machine.driver.version[0]);
}

static void trace_machine(const Attempt *attempt, const Plan *plan)
{
    const Machine *machine = &plan->listing.machine;
    if (!attempt->driver.driver.version[0] && machine->driver.version[0])
        announce_driver(API_CUDA, text_string(&attempt->driver.path), &machine->driver);
    announce_plan(plan, &attempt->program, &attempt->host.probe);
}

static Plan *make_plan(Attempt *attempt)
{
    const char *list = getenv("CUDA_VISIBLE_DEVICES");
    if (state.plan && string_equal(list, state.planned_for))
        return state.plan;
    plan_free(state.plan);
    free(state.planned_for);
    state.planned_for = list ? strdup(list) : NULL;
    Plan *plan = state.plan = plan_new();
    if (!plan)
        return NULL;
    plan->listing.machine.driver = attempt->driver.driver;
    if (host_mode() == MODE_GUARD && !attempt->program.interpreter[0] &&
        program_has_code(&attempt->program, API_CUDA))
        plan_nvidia(plan, &attempt->program, &attempt->host.probe);
    /* What is hidden is told first, in case the call never returns. */
    if (plan->applies)
        trace_machine(attempt, plan);
    return plan;
}

static int call_driver(const Site *site, unsigned flags, const Plan *plan)
{
    const bool masked =
        plan && plan->applies && environment_push(plan->assignments[PLAN_ASSIGN_DEVICES].data);
    const bool traced = state.failures < FAILURES_TRACED;
    Call call = {0};
    if (traced) {
        Text event = call_event(site);
        event_string(&event, "mask", getenv("CUDA_VISIBLE_DEVICES"));
        event_write(&event);
        call = call_start(site);
    }
    const int result = REAL(cuInit, site)(flags);
    if (masked)
        environment_pop();
    return traced ? call_leave_plain(&call, result) : result;
}

/* Reads what the driver really shows, and gives those GPUs the numbers that the trace uses. */
static Machine *read_visible(Attempt *attempt, Plan *plan)
{
    Machine *shown = calloc(1, sizeof *shown);
    if (!shown)
        return NULL;
    shown->driver = plan->listing.machine.driver;
    cuda_read_gpus(&attempt->driver.cuda, shown);
    if (plan->listed && !plan_matches(plan, shown)) {
        probe_forget(&attempt->host.probe);
        plan->listed = false;
        Text event = event_begin("stale");
        event_write(&event);
    }
    for (size_t i = 0; plan->listed && plan->applies && i < shown->count; i++)
        shown->gpus[i].index = (int)plan->order.from[i];
    return shown;
}

/* With nothing hidden there is no hurry, so this runs once the other threads have gone on. */
static void report_late(Attempt *attempt, Plan *plan, const Machine *shown)
{
    Machine *machine = &plan->listing.machine;
    if (!plan->listed)
        memcpy(machine, shown, listing_size(shown->count) - offsetof(Listing, machine));
    if (attempt->host.probe.state != PROBE_RAN && wants_nvml(attempt, plan))
        nvml_complete(machine);
    if (!plan->listed)
        plan_nvidia_advice(plan, &attempt->program,
                           host_mode() == MODE_GUARD ? &attempt->host.probe : NULL);
    trace_machine(attempt, plan);
}

static int guard(Attempt *attempt, unsigned flags)
{
    if (!environment_lock())
        return REAL(cuInit, attempt->site)(flags);
    if (state.visible) {
        environment_unlock();
        return REAL(cuInit, attempt->site)(flags);
    }
    Plan *plan = make_plan(attempt);
    const int result = call_driver(attempt->site, flags, plan);
    Machine *shown = result == CU_OK && plan ? read_visible(attempt, plan) : NULL;
    if (shown)
        state.plan = NULL;
    else if (state.failures++ == 0 && plan && !plan->applies)
        trace_machine(attempt, plan);
    const bool hid_all = plan && plan->applies && !plan->order.count;
    state.owner = getpid();
    state.visible = shown;
    environment_unlock();

    if (result != CU_OK && !hid_all)
        announce_init_failure(API_CUDA, result);
    if (shown && !plan->applies)
        report_late(attempt, plan, shown);
    if (shown)
        plan_free(plan);
    return result;
}

int hook_cuInit(const Site *site, unsigned flags)
{
    if (state.visible) {
        const int result = REAL(cuInit, site)(flags);
        if (result == CU_OK || state.owner == getpid() || state.failures++ >= FAILURES_TRACED)
            return result;
        Call call = call_enter_plain(site); /* in a child that was forked too late */
        return call_leave_plain(&call, result);
    }
    const Intrusion intrusion = host_enter();
    cuda_contact(site);
    Attempt attempt = {.site = site};
    int result = CU_OK;
    if (cuda_driver_open(site, &attempt.driver)) {
        inventory_take(&attempt.program);
        host_probe_open(&attempt.host, API_CUDA, text_string(&attempt.driver.path));
        result = guard(&attempt, flags);
        host_probe_close(&attempt.host);
        program_free(&attempt.program);
    } else {
        result = call_driver(site, flags, NULL);
    }
    cuda_driver_close(&attempt.driver);
    host_leave(intrusion);
    return result;
}
