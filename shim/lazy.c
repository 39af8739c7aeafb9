/* The first uses of a module or library, where a lazy driver compiles or refuses its code. */
#include "shim/cuda.h"
#include "shim/host.h"
#include "shim/step.h"

_Static_assert(HOOK_cuKernelGetFunction < 32, "Unit.seen has a bit for each hook here");

/* Traces each kind of call once per unit and GPU. `step.site` stays NULL for the others. */
static Step first_use(const Site *site, Unit *unit, bool binds)
{
    Step step = {0};
    if (!unit)
        return step;
    const Intrusion intrusion = host_enter();
    const Gpu *gpu = cuda_current_gpu(site);
    host_leave(intrusion);
    const uint32_t bit = 1U << site->hook;
    if (gpu && !(atomic_fetch_or(&unit->seen[gpu->index], bit) & bit)) {
        step = (Step){.site = site,
                      .gpu = gpu,
                      .code = &unit->code,
                      .origin = text_string(&unit->origin),
                      .own = unit->own,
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
    const int result = finish(&step, REAL(cuLibraryGetModule, site)(module, library));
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
    Step step = first_use(site, unit_find(HANDLE_KERNEL, kernel), true);
    return finish(&step, REAL(cuKernelGetFunction, site)(function, kernel));
}

/* Only a kernel's first launch gets here; hooks.c sends the others straight to the driver. */
static Step first_launch(const Site *site, CuFunction function)
{
    Unit *unit = unit_find(HANDLE_UNLAUNCHED, function);
    unit_bind(HANDLE_UNLAUNCHED, function, NULL);
    return first_use(site, unit, true);
}

int hook_cuLaunchKernel(const Site *site, CuFunction function, unsigned grid_x, unsigned grid_y,
                        unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                        unsigned shared, void *stream, void **parameters, void **extra)
{
    Step step = first_launch(site, function);
    return finish(&step,
                  REAL(cuLaunchKernel, site)(function, grid_x, grid_y, grid_z, block_x, block_y,
                                             block_z, shared, stream, parameters, extra));
}

int hook_cuLaunchKernelEx(const Site *site, const void *configuration, CuFunction function,
                          void **parameters, void **extra)
{
    Step step = first_launch(site, function);
    return finish(&step, REAL(cuLaunchKernelEx, site)(configuration, function, parameters, extra));
}
