/* Module loads, and launches, which is where HIP refuses a program's embedded kernels. */
#include "core/hash.h"
#include "core/hip/tables.h"
#include "shim/hip/hip.h"
#include "shim/hooks/inventory.h"
#include "shim/hooks/load.h"
#include "shim/hooks/start.h"
#include "shim/host/host.h"
#include "shim/signal/outcome.h"

static int bundle_version(const Code *code)
{
    return code->count && code->sets->count ? code->sets->images->bundle_version : 0;
}

/* A runtime crashes on a compressed bundle that is too new for it, so the trace needs it first. */
static bool may_crash(int version)
{
    const Machine *machine = visible_machine(API_HIP);
    const int needed = version == 2 ? HIP_LEVEL_BUNDLE_V2 : HIP_LEVEL_BUNDLE_V3;
    return version == 1 || !machine || machine->driver.level < needed;
}

/* Unpacking a bundle's list of targets takes longer than a load may be held up. So that is left
 * until the load has failed, or has been slow enough to have compiled something. Returns whether it
 * is, and then nothing has been traced yet. */
static bool begin(Load *load, const Site *site, const void *image, const char *path)
{
    load_read(load, site, image, path);
    const int version = bundle_version(&load->code);
    if (version && !may_crash(version)) {
        load->step.call = call_start(site);
        return true;
    }
    if (version)
        load_unpack(load);
    step_begin(&load->step);
    return false;
}

static int end(Load *load, bool deferred, int result)
{
    Step *step = &load->step;
    if (deferred) {
        Call call = step->call;
        call_stop(&call);
        if (result || call.us >= COMPILE_US)
            load_unpack(load);
        step_begin(step);
        step->call.began_us -= call.us;
    }
    step_end(step, result);
    load_free(load);
    return result;
}

int hook_hipModuleLoad(const Site *site, HipModule *module, const char *path)
{
    Load load;
    const bool deferred = begin(&load, site, NULL, path);
    return end(&load, deferred, REAL(hipModuleLoad, site)(module, path));
}

int hook_hipModuleLoadData(const Site *site, HipModule *module, const void *image)
{
    Load load;
    const bool deferred = begin(&load, site, image, NULL);
    return end(&load, deferred, REAL(hipModuleLoadData, site)(module, image));
}

int hook_hipModuleLoadDataEx(const Site *site, HipModule *module, const void *image, unsigned count,
                             int *options, void **values)
{
    Load load;
    const bool deferred = begin(&load, site, image, NULL);
    return end(&load, deferred,
               REAL(hipModuleLoadDataEx, site)(module, image, count, options, values));
}

static bool launch_was_refused(int result)
{
    return result == HIP_INVALID_DEVICE_FUNCTION || result == HIP_INVALID_IMAGE ||
           result == HIP_NO_BINARY_FOR_GPU || result == HIP_SHARED_OBJECT_INIT_FAILED;
}

/* A GPU that lacks the code also makes launches fail on those after it, so this names no GPU.
 * Asking for the current one would clear the error too. */
static void note_refusal(const Site *site, const void *stub, int result)
{
    const Intrusion intrusion = host_enter();
    const Known *holder = inventory_note(stub);
    if (holder && holder->has_code && !library_is_vendors(path_name(holder->path))) {
        outcome_refused(API_HIP);
        if (host_first_time(hash_number(holder->key, (uint64_t)result))) {
            call_trace_enter(site, (EnterEvent){.origin = holder->path, .own = true});
            call_trace_leave(&(Call){.call = site->call}, (LeaveEvent){.result = result});
        }
    }
    host_leave(intrusion);
}

int hook_hipLaunchKernel(const Site *site, const void *function, HipDimensions grid,
                         HipDimensions block, void **parameters, size_t shared, void *stream)
{
    const int result =
        REAL(hipLaunchKernel, site)(function, grid, block, parameters, shared, stream);
    if (!result)
        outcome_worked(API_HIP, NULL);
    else if (launch_was_refused(result))
        note_refusal(site, function, result);
    return result;
}

int hook_hipModuleLaunchKernel(const Site *site, void *function, unsigned grid_x, unsigned grid_y,
                               unsigned grid_z, unsigned block_x, unsigned block_y,
                               unsigned block_z, unsigned shared, void *stream, void **parameters,
                               void **extra)
{
    const int result =
        REAL(hipModuleLaunchKernel, site)(function, grid_x, grid_y, grid_z, block_x, block_y,
                                          block_z, shared, stream, parameters, extra);
    if (!result)
        outcome_worked(API_HIP, NULL);
    return result;
}
