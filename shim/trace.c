#include "shim/trace.h"

#include "core/settings.h"
#include "guard/private_file.h"
#include "guard/process.h"
#include "shim/host.h"
#include "shim/notice.h"
#include "shim/run.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

static struct {
    Lock lock;
    _Atomic pid_t pid; /* whose file this is; a forked child starts its own */
    char folder[PATH_MAX];
    char name[64];
} trace;

Text event_begin(const char *name)
{
    Text event = {0};
    text_add(&event, "{\"event\":\"%s\",\"t\":%lld,\"tid\":%ld", name, (long long)clock_unix_us(),
             syscall(SYS_gettid));
    return event;
}

void event_string(Text *event, const char *key, const char *value)
{
    if (!value || !*value)
        return;
    text_add(event, ",\"%s\":", key);
    text_add_json(event, value);
}

void event_number(Text *event, const char *key, int64_t value)
{
    text_add(event, ",\"%s\":%lld", key, (long long)value);
}

void event_flag(Text *event, const char *key, bool value)
{
    if (value)
        text_add(event, ",\"%s\":true", key);
}

static bool append(const char *line, size_t length, int flags)
{
    const int folder = private_folder_open(trace.folder, flags & O_CREAT);
    if (folder < 0)
        return false;
    uint64_t size = 0;
    const int fd = private_file_open(folder, trace.name, O_WRONLY | O_APPEND | flags, &size);
    const bool written = fd >= 0 && private_file_write(fd, size, line, length);
    if (fd >= 0)
        close(fd);
    close(folder);
    return written;
}

static void add_variables(Text *event)
{
    const char *separator = "";
    text_add(event, ",\"env\":{");
    for (char *const *variable = environ; variable && *variable; variable++) {
        const char *value = strchr(*variable, '=');
        if (!value || !variable_is_gpu_setting(*variable))
            continue;
        text_add(event, "%s\"%.*s\":", separator, (int)(value - *variable), *variable);
        text_add_json(event, value + 1);
        separator = ",";
    }
    text_add(event, "}");
}

static bool write_header(bool forked)
{
    char executable[PATH_MAX];
    struct utsname system = {0};
    process_executable(getpid(), executable, sizeof executable);
    uname(&system);

    Text event = event_begin("process");
    event_number(&event, "format", TRACE_FORMAT);
    event_string(&event, "gpuguard", GPUGUARD_VERSION);
    event_number(&event, "pid", getpid());
    event_number(&event, "ppid", getppid());
    event_flag(&event, "forked", forked);
    event_string(&event, "exe", executable);
    event_string(&event, "host", system.nodename);
    event_string(&event, "kernel", system.release);
    event_string(&event, "arch", system.machine);
    event_string(&event, "mode", mode_names[host_mode()]);
    add_variables(&event);
    text_add(&event, "}\n");
    const bool written = !event.failed && append(event.data, event.length, O_CREAT);
    text_free(&event);
    return written;
}

static void create(void)
{
    const bool forked = trace.pid != 0;
    Text folder = {0};
    if (!forked && settings_trace_root(&folder)) {
        text_add(&folder, "/");
        run_name(&folder);
        if (!folder.failed && folder.length < sizeof trace.folder)
            STRING_SET(trace.folder, folder.data);
    }
    text_free(&folder);
    ProcessId self;
    process_identify(getpid(), &self);
    STRING_FORMAT(trace.name, "%d-%llu.jsonl", self.pid, (unsigned long long)self.start);
    if (trace.folder[0] && !write_header(forked))
        trace.folder[0] = '\0';

    Text complaint = {0};
    settings_complain(&complaint);
    if (complaint.length && !forked)
        notice_print(LOG_NOTICE, &complaint);
    text_free(&complaint);
}

const char *trace_folder(void)
{
    if (trace.pid != getpid()) {
        if (!lock_take(&trace.lock))
            return "";
        if (trace.pid != getpid())
            create();
        trace.pid = getpid();
        lock_release(&trace.lock);
    }
    return trace.folder;
}

void event_write(Text *event)
{
    text_add(event, "}\n");
    if (trace_folder()[0] && !event->failed)
        append(event->data, event->length, 0);
    text_free(event);
}
