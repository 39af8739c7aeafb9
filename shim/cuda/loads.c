/* Module and library loads: each is traced with its code, its result and its duration. */
#include "shim/cuda/cuda.h"
#include "shim/cuda/units.h"
#include "shim/hooks/load.h"
#include "shim/hooks/start.h"
#include "shim/host/host.h"

static bool may_compile_or_fail(const Code *code)
{
    const Machine *machine = visible_machine(API_CUDA);
    for (size_t i = 0; machine && i < machine->count; i++)
        if (judge(code, &machine->gpus[i], &machine->driver).verdict > VERDICT_NATIVE ||
            step_compiled_image(code, &machine->gpus[i]))
            return true;
    return false;
}

/* Returns the unit that is to be watched, or NULL. */
static Unit *begin(Load *load, const Site *site, const void *image, const char *path,
                   HandleKind kind)
{
    load_read(load, site, image, path);
    const Intrusion intrusion = host_enter();
    Step *step = &load->step;
    Unit *unit = may_compile_or_fail(&load->code)
                     ? unit_create(&load->code, &load->origin, step->owner)
                     : NULL;
    if (unit) {
        step->code = &unit->code;
        step->unit = unit->id;
    }
    step->binds = kind == HANDLE_MODULE;
    host_leave(intrusion);
    step_begin(step);
    return unit;
}

/* `handle` is where the call has left its module or library, or NULL. */
static int end(Load *load, Unit *unit, HandleKind kind, const void *handle, int result)
{
    step_end(&load->step, result);
    if (!result && handle)
        unit_bind(kind, *(void *const *)handle, unit);
    load_free(load);
    return result;
}

/* Defines the hook of a call that takes an image in memory, or the path of one. */
#define LOAD_HOOK(name, parameters, arguments, image, path, kind, handle)  \
    int hook_##name(const Site *site MORE parameters)                      \
    {                                                                      \
        Load load;                                                         \
        Unit *unit = begin(&load, site, image, path, kind);                \
        return end(&load, unit, kind, handle, REAL(name, site) arguments); \
    }

/* clang-format off */
LOAD_HOOK(cuModuleLoad, (CuModule *module, const char *path), (module, path),
          NULL, path, HANDLE_MODULE, module)
LOAD_HOOK(cuModuleLoadData, (CuModule *module, const void *image), (module, image),
          image, NULL, HANDLE_MODULE, module)
LOAD_HOOK(cuModuleLoadFatBinary, (CuModule *module, const void *image), (module, image),
          image, NULL, HANDLE_MODULE, module)
LOAD_HOOK(cuModuleLoadDataEx, (CuModule *module, const void *image, JIT_PARAMETERS),
          (module, image, JIT_ARGUMENTS), image, NULL, HANDLE_MODULE, module)
LOAD_HOOK(cuLibraryLoadData, (CuLibrary *library, const void *image, LIBRARY_PARAMETERS),
          (library, image, LIBRARY_ARGUMENTS), image, NULL, HANDLE_LIBRARY, library)
LOAD_HOOK(cuLibraryLoadFromFile, (CuLibrary *library, const char *path, LIBRARY_PARAMETERS),
          (library, path, LIBRARY_ARGUMENTS), NULL, path, HANDLE_LIBRARY, library)
LOAD_HOOK(cuLinkAddData, (LINK_DATA_PARAMETERS), (LINK_DATA_ARGUMENTS),
          image, NULL, HANDLE_MODULE, NULL)
LOAD_HOOK(cuLinkAddData_v2, (LINK_DATA_PARAMETERS), (LINK_DATA_ARGUMENTS),
          image, NULL, HANDLE_MODULE, NULL)
LOAD_HOOK(cuLinkAddFile, (LINK_FILE_PARAMETERS), (LINK_FILE_ARGUMENTS),
          NULL, path, HANDLE_MODULE, NULL)
LOAD_HOOK(cuLinkAddFile_v2, (LINK_FILE_PARAMETERS), (LINK_FILE_ARGUMENTS),
          NULL, path, HANDLE_MODULE, NULL)
/* clang-format on */
