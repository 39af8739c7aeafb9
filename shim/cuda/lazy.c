/* The first uses of a module or library, where a lazy driver compiles or refuses its code. */
#include "core/errors.h"
#include "core/hash.h"
#include "shim/cuda/cuda.h"
#include "shim/cuda/units.h"
#include "shim/host/host.h"
#include "shim/signal/modules.h"
#include "shim/signal/outcome.h"

_Static_assert(HOOK_cuLaunchKernelEx < 32, "Unit.seen has a bit for each hook here");

/* Traces each kind of call once per unit and GPU. `step.site` stays NULL for the others. */
static Step first_use(const Site *site, Unit *unit, bool binds)
{
    Step step = {0};
    if (!unit)
        return step;
    const Intrusion intrusion = host_enter();
    const Gpu *gpu = cuda_shim.current_gpu(site);
    host_leave(intrusion);
    const uint32_t bit = 1U << hook_index(site->call);
    if (gpu && !(atomic_fetch_or(&unit->seen[gpu->index], bit) & bit)) {
        step = (Step){.site = site,
                      .gpu = gpu,
                      .code = &unit->code,
                      .origin = text_string(&unit->origin),
                      .owner = unit->owner,
                      .unit = unit->id,
                      .binds = binds};
        step_begin(&step);
    }
    return step;
}

static int finish(Step *step, int result)
{
    return step->site ? step_end(step, result) : result;
}

/* Code that was not expected to fail, or that came when there were units enough, has none. A
 * runtime loads on the program's behalf, and a maths library on its own. */
static void trace_unwatched_refusal(const Site *site, int result)
{
    const Intrusion intrusion = host_enter();
    Module caller = {.name = ""};
    module_at(site->caller, &caller);
    const char *name = path_name(caller.name);
    const bool is_vendors =
        library_is_vendors(name) && !library_is_among(cuda_api.runtime_libraries, name);
    Step step = {.site = site,
                 .gpu = cuda_shim.current_gpu(site),
                 .code = &(Code){0},
                 .origin = "",
                 .owner = is_vendors ? OWNER_VENDOR : OWNER_PROGRAM,
                 .binds = true};
    const uint64_t place = hash_number(hash_number(HASH_START, caller.bias), (uintptr_t)step.gpu);
    if (host_first_time(hash_number(place, (uint64_t)result))) {
        step_begin(&step);
        step_end(&step, result);
    }
    host_leave(intrusion);
}

/* For a call that puts the code on the GPU, whose result counts whether or not it is traced. */
static int finish_binding(const Site *site, Step *step, const Unit *unit, int result)
{
    const bool refused = result && error_refuses_code(API_CUDA, result);
    finish(step, result);
    if (refused && !unit)
        trace_unwatched_refusal(site, result);
    else if (refused && unit->owner == OWNER_MAPPED)
        outcome_refused(API_CUDA);
    else if (!result && outcome_is_watched)
        outcome_worked(API_CUDA, NULL);
    return result;
}

int hook_cuModuleGetFunction(const Site *site, CuFunction *function, CuModule module,
                             const char *name)
{
    Step step = first_use(site, unit_find(HANDLE_MODULE, module), false);
    const int result = REAL(cuModuleGetFunction, site)(function, module, name);
    /* Programs look for optional kernels by name. */
    finish(&step, result == CU_NOT_FOUND ? CU_OK : result);
    return result;
}

int hook_cuLibraryGetModule(const Site *site, CuModule *module, CuLibrary library)
{
    Unit *unit = unit_find(HANDLE_LIBRARY, library);
    Step step = first_use(site, unit, true);
    const int result =
        finish_binding(site, &step, unit, REAL(cuLibraryGetModule, site)(module, library));
    if (result == CU_OK && module)
        unit_bind(HANDLE_MODULE, *module, unit);
    return result;
}

int hook_cuLibraryGetKernel(const Site *site, CuKernel *kernel, CuLibrary library, const char *name)
{
    Unit *unit = unit_find(HANDLE_LIBRARY, library);
    Step step = first_use(site, unit, false);
    const int result = REAL(cuLibraryGetKernel, site)(kernel, library, name);
    finish(&step, result == CU_NOT_FOUND ? CU_OK : result);
    if (result == CU_OK && kernel) {
        unit_bind(HANDLE_KERNEL, *kernel, unit);
        unit_bind(HANDLE_UNLAUNCHED, *kernel, unit);
    }
    return result;
}

int hook_cuKernelGetFunction(const Site *site, CuFunction *function, CuKernel kernel)
{
    Unit *unit = unit_find(HANDLE_KERNEL, kernel);
    Step step = first_use(site, unit, true);
    return finish_binding(site, &step, unit, REAL(cuKernelGetFunction, site)(function, kernel));
}

/* Only a kernel's first launch gets here, unless the tables reject a GPU: the same kernel may then
 * run on one and be refused on the next. */
static Unit *launched_unit(CuFunction function)
{
    unit_bind(HANDLE_UNLAUNCHED, function, NULL);
    return unit_find(HANDLE_KERNEL, function);
}

int hook_cuLaunchKernel(const Site *site, CuFunction function, unsigned grid_x, unsigned grid_y,
                        unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                        unsigned shared, void *stream, void **parameters, void **extra)
{
    Unit *unit = launched_unit(function);
    Step step = first_use(site, unit, true);
    return finish_binding(site, &step, unit,
                          REAL(cuLaunchKernel, site)(function, grid_x, grid_y, grid_z, block_x,
                                                     block_y, block_z, shared, stream, parameters,
                                                     extra));
}

int hook_cuLaunchKernelEx(const Site *site, const void *configuration, CuFunction function,
                          void **parameters, void **extra)
{
    Unit *unit = launched_unit(function);
    Step step = first_use(site, unit, true);
    return finish_binding(site, &step, unit,
                          REAL(cuLaunchKernelEx, site)(configuration, function, parameters, extra));
}
