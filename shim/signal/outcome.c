#include "shim/signal/outcome.h"

#include "guard/private_file.h"
#include "guard/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

/* A program that is still there so long after a refusal has found another way. */
enum { SOON_US = 10000000 };

_Atomic bool outcome_is_watched;
static Watch *_Atomic watches[API_COUNT];

void outcome_watch(ApiId api, Watch *watch)
{
    watches[api] = watch;
}

/* A forked child may only be trying a GPU out for a parent that then succeeds. */
static Watch *own_watch(ApiId api)
{
    Watch *watch = watches[api];
    return watch && watch->pid == getpid() ? watch : NULL;
}

static void remember(Watch *watch, uint32_t parts)
{
    uint64_t size = 0;
    const int fd = private_file_open(AT_FDCWD, watch->path, O_WRONLY | O_CREAT, &size);
    if (fd < 0)
        return;
    watch->failure.parts = parts;
    watch->written = true;
    private_file_write(fd, 0, &watch->failure, sizeof watch->failure);
    close(fd);
}

static void take_back(Watch *watch)
{
    const int error = errno;
    if (watch->written && watch->pid == getpid() && atomic_exchange(&watch->written, false))
        unlink(watch->path);
    errno = error;
}

void outcome_refused(ApiId api)
{
    Watch *watch = watches[api];
    if (watch)
        watch->refused_us = clock_monotonic_us();
}

void outcome_worked(ApiId api, const Gpu *loaded_on)
{
    Watch *own = watches[api];
    if (own && loaded_on && failure_has_gpu(&own->failure, loaded_on))
        own->rejected_gpu_worked = true;
    for (ApiId any = 0; any < API_COUNT; any++) {
        Watch *watch = watches[any];
        if (watch && (watch->refused_us || watch->written)) {
            watch->refused_us = 0;
            take_back(watch);
        }
    }
}

/* A crash in the runtime says nothing of the mapped code once other code has run on that GPU. */
static void fail(Watch *watch, bool in_runtime, bool in_kernels)
{
    const bool refused = watch->refused_us && clock_monotonic_us() - watch->refused_us < SOON_US;
    const bool in_code = refused || (in_runtime && !watch->rejected_gpu_worked);
    const uint32_t parts = (uint32_t)in_code << PART_CODE | (uint32_t)in_kernels << PART_KERNELS;
    if (watch->was_healed)
        unlink(watch->path);
    else if (parts)
        remember(watch, parts);
}

void outcome_exited(int status)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        Watch *watch = own_watch(api);
        if (watch && status & 0xFF)
            fail(watch, false, false);
        else if (watch)
            take_back(watch);
    }
}

void outcome_crashed(const CrashPlace *place)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        Watch *watch = own_watch(api);
        if (watch)
            fail(watch, place->in_runtime[api], place->in_kernels[api]);
    }
}

void outcome_survived(void)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        Watch *watch = own_watch(api);
        if (watch)
            take_back(watch);
    }
}
