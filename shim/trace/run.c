#include "shim/trace/run.h"

#include "core/file.h"
#include "core/hash.h"
#include "guard/cache.h"
#include "guard/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* /proc has the environment that a process started with, which a later setenv does not change. */
static bool started_with_shim(pid_t pid)
{
    char path[64];
    STRING_FORMAT(path, "/proc/%d/environ", pid);
    Text variables = {0};
    bool found = false;
    file_read(path, MIB(4), &variables);
    for (size_t at = 0; !found && at < variables.length; at += strlen(variables.data + at) + 1)
        found = string_starts(variables.data + at, "LD_PRELOAD=") &&
                strstr(variables.data + at, "libgpuguard");
    text_free(&variables);
    return found;
}

void run_name(Text *into)
{
    /* `gpuguard run` names its run, which then also holds processes that have left their parent. */
    const char *given = getenv("GPUGUARD_RUN");
    if (given && string_starts(given, "run-") && strlen(given) < 64 &&
        !given[strspn(given, "abcdefghijklmnopqrstuvwxyz0123456789-")]) {
        text_add(into, "%s", given);
        return;
    }
    ProcessId top;
    ProcessId parent;
    process_identify(getpid(), &top);
    while (top.parent > 0 && started_with_shim(top.parent) && process_identify(top.parent, &parent))
        top = parent;
    const uint64_t unique = hash_number(cache_key_start("run"), top.start);
    text_add(into, "run-%d-%08x", top.pid, (unsigned)(unique >> 16));
}
