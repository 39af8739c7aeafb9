#include "shim/trace.h"

#include "guard/private_file.h"
#include "guard/process.h"
#include "shim/cuda.h"
#include "shim/hip.h"
#include "shim/host.h"
#include "shim/notice.h"
#include "shim/retention.h"
#include "shim/run.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define ROUTINE_MAX MIB(3)
#define TRACE_MAX MIB(4)

static struct {
    Lock lock;
    _Atomic pid_t pid; /* whose file this is; a forked child starts its own */
    _Atomic uint64_t size;
    char root[PATH_MAX], folder[PATH_MAX], name[64];
} trace;

static bool append(const Text *line, int flags)
{
    const int folder = trace.folder[0] ? private_folder_open(trace.folder, flags & O_CREAT) : -1;
    if (folder < 0)
        return false;
    uint64_t size = 0;
    const int fd = private_file_open(folder, trace.name, O_WRONLY | O_APPEND | flags, &size);
    const bool written = fd >= 0 && size + line->length <= TRACE_MAX &&
                         private_file_write(fd, size, line->data, line->length);
    if (fd >= 0)
        close(fd);
    close(folder);
    return written;
}

void trace_append(const Text *line)
{
    if (trace.pid == getpid())
        append(line, 0);
}

static void write_header(const Recorder *recorder, const Text *line)
{
    (void)recorder;
    if (!append(line, O_CREAT))
        trace.folder[0] = '\0';
}

static void choose_folder(void)
{
    Text folder = {0};
    if (settings_trace_root(&folder)) {
        STRING_SET(trace.root, folder.data);
        text_add(&folder, "/");
        run_name(&folder);
        if (!folder.failed && folder.length < sizeof trace.folder)
            STRING_SET(trace.folder, folder.data);
    }
    text_free(&folder);

    Text complaint = {0};
    settings_complain(&complaint);
    if (complaint.length)
        notice_print(LOG_NOTICE, &complaint);
    text_free(&complaint);
}

static void create(void)
{
    const bool forked = trace.pid != 0;
    if (!forked)
        choose_folder();
    if (trace.root[0] && trace.folder[0])
        retention_note(trace.root);
    ProcessId self;
    char executable[PATH_MAX];
    process_identify(getpid(), &self);
    process_executable(getpid(), executable, sizeof executable);
    STRING_FORMAT(trace.name, "%d-%llu.jsonl", self.pid, (unsigned long long)self.start);
    trace.size = 0;

    Text event = event_process(executable);
    event_number(&event, "pid", getpid());
    event_number(&event, "ppid", getppid());
    event_string(&event, "mode", mode_names[host_mode()]);
    event_flag(&event, "forked_after_init", forked && (cuda_visible() || hip_machine()));
    event_end(&event, &(Recorder){.write = write_header});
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

static void write_line(const Recorder *recorder, const Text *line)
{
    if (!trace_folder()[0] || trace.size > TRACE_MAX)
        return;
    append(line, 0);
    const uint64_t before = atomic_fetch_add(&trace.size, line->length);
    if ((before + line->length) / RETENTION_STEP != before / RETENTION_STEP)
        retention_note(trace.root);
    if (before < ROUTINE_MAX && before + line->length >= ROUTINE_MAX) {
        Text event = event_begin("capped");
        event_end(&event, recorder);
    }
}

const Recorder trace_recorder = {.write = write_line};

void event_write(Text *event)
{
    event_end(event, &trace_recorder);
}

bool trace_has_room(void)
{
    return trace.size < ROUTINE_MAX || trace.pid != getpid();
}
