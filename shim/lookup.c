#include "shim/lookup.h"

#include "shim/cuda.h"
#include "shim/host.h"
#include "shim/modules.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <unistd.h>

#if defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#else
#define DLSYM_VERSION "GLIBC_2.2.5"
#endif

Dlsym *_Atomic lookup_next;

/* gcc's shared ASan otherwise refuses to start behind a preload. A program's own definition wins.
 */
EXPORT const char *asan_default_options(void) __asm__("__asan_default_options");
EXPORT const char *asan_default_options(void)
{
    return "verify_asan_link_order=0";
}

/* Weak, like the few other calls that musl lacks, so that a musl program still starts. */
#pragma weak dlvsym

extern Dlsym direct_dlsym;

static Dlsym *libc_dlsym(void)
{
    static Dlsym *_Atomic libc;
    if (!libc)
        libc = dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
    return libc;
}

/* Later preloads that hook dlsym still run for the host's lookups. They are not asked for the
 * function behind a hook: they may answer with a name that is bound to that very hook. */
static Dlsym *next_dlsym(void)
{
    if (!lookup_next)
        lookup_next = libc_dlsym()(RTLD_NEXT, "dlsym");
    return lookup_next;
}

/* Looks in a loaded module and its dependencies. */
static void *find_in(const char *module, const char *name)
{
    void *handle = module[0] ? dlopen(module, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *found = handle ? libc_dlsym()(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    return found;
}

/* The global scope from `handle` on, and then the local scope of a plugin. */
static void *find_for(Dlsym *global, void *handle, const char *name, const void *caller)
{
    void *found = global(handle, name);
    Module module;
    return found || !module_at(caller, &module) ? found : find_in(module.name, name);
}

/* RTLD_NEXT gives the caller what it gives us when the caller is ahead of this library, and
 * nothing between the two defines the name. */
static bool shares_our_next(const char *name, const void *caller)
{
    Module from;
    Module shim;
    if (!module_at(caller, &from) || !module_at(&lookup_next, &shim) ||
        from.position > shim.position)
        return false;
    if (from.position + 1 >= shim.position)
        return from.position < shim.position;
    Modules modules = modules_list();
    bool shares = modules.count > shim.position;
    for (size_t i = from.position + 1; shares && i < shim.position; i++) {
        Module owner;
        shares = !module_at(find_in(modules.items[i].name, name), &owner) || owner.position != i;
    }
    modules_free(&modules);
    return shares;
}

/* Before glibc 2.36, RTLD_NEXT also finds non-default versions, and so our own exports. */
static bool next_finds_hooks(void)
{
    char version[32] = "";
    confstr(_CS_GNU_LIBC_VERSION, version, sizeof version);
    return strverscmp(version, "glibc 2.36") < 0;
}

Route lookup_route(void *handle, const char *name, const void *caller)
{
    const Route untouched = {NULL, next_dlsym()};
    const Hook hook = hook_find(name);
    /* An earlier preload that hooks dlsym too would otherwise pass over ours. */
    if (handle == RTLD_NEXT && name[0] == 'd' && name[1] == 'l' && name[2] == 's' &&
        string_equal(name, "dlsym") && shares_our_next(name, caller))
        return (Route){direct_dlsym, NULL};
    if (hook == HOOK_COUNT || module_is_shim(caller))
        return untouched;
    /* Asked from here, the same search starts past this library. */
    if (handle == RTLD_NEXT && next_finds_hooks() && shares_our_next(name, caller) &&
        !untouched.jump(handle, name))
        return (Route){NULL, NULL};
    if (!host_is_watched())
        return untouched;

    const Intrusion intrusion = host_enter();
    void *real = NULL;
    if (handle == RTLD_DEFAULT)
        real = find_for(untouched.jump, handle, name, caller);
    else if (handle != RTLD_NEXT || shares_our_next(name, caller))
        real = untouched.jump(handle, name);
    if (real && name[0] == 'c')
        cuda_contact(&(Site){hook, real, caller});
    (void)dlerror();
    host_leave(intrusion);
    /* A failed lookup is made again as the caller, for the exact dlerror. */
    return real ? (Route){hook_wrap(hook, real), NULL} : untouched;
}

void *lookup_beside(const void *function, const char *name)
{
    Module module;
    void *found = module_at(function, &module) ? find_in(module.name, name) : NULL;
    (void)dlerror();
    return found;
}

/* For a caller that got here by a tail call, or that leans on a sibling's dependency. */
static void *find_anywhere(const char *name)
{
    Modules modules = modules_list();
    void *found = NULL;
    for (size_t i = 0; !found && i < modules.count; i++)
        found = find_in(modules.items[i].name, name);
    modules_free(&modules);
    return found;
}

void *lookup_real(Hook hook, const void *caller)
{
    /* dlsym waits for any dlopen in progress, which a bound call would not. So it is asked again
     * only for a new calling module, or after a module has been unloaded. */
    static THREAD_LOCAL struct {
        void *real;
        uint32_t position, unloads;
    } known[HOOK_COUNT];
    Module from = {0};
    module_at(caller, &from);
    const uint32_t unloads = modules_generation().unloads;
    if (known[hook].real && known[hook].position == from.position && known[hook].unloads == unloads)
        return known[hook].real;

    const Intrusion intrusion = host_enter();
    void *real = find_for(libc_dlsym(), RTLD_NEXT, hook_name(hook), caller);
    if (!real)
        real = find_anywhere(hook_name(hook));
    (void)dlerror();
    host_leave(intrusion);
    known[hook].real = real;
    known[hook].position = (uint32_t)from.position;
    known[hook].unloads = unloads;
    return real;
}
