#include "shim/trace/trace.h"

#include "guard/private_file.h"
#include "guard/process.h"
#include "shim/host/host.h"
#include "shim/signal/append.h"
#include "shim/trace/notice.h"
#include "shim/trace/retention.h"
#include "shim/trace/run.h"

#include <fcntl.h>
#include <unistd.h>

#define ROUTINE_MAX MIB(3)

static struct {
    Lock lock;
    _Atomic uint64_t size;
    _Atomic bool driver_started;
    Text root, folder;
} state;

static void write_header(const Recorder *recorder, Event *event)
{
    (void)recorder;
    Text line = {0};
    const int folder = state.folder.length ? private_folder_open(state.folder.data, true) : -1;
    if (folder < 0 || !trace_append(event, &line, O_CREAT)) {
        text_free(&state.folder);
        trace_file.path[0] = '\0';
    }
    if (folder >= 0)
        close(folder);
    text_free(&line);
}

static void choose_folder(void)
{
    if (settings_trace_root(&state.root)) {
        text_add(&state.folder, "%s/", state.root.data);
        run_name(&state.folder);
    }
    Text complaint = {0};
    settings_complain(&complaint);
    if (complaint.length)
        notice_print(LOG_NOTICE, &complaint);
    text_free(&complaint);
}

static void create(void)
{
    const bool forked = trace_file.pid != 0;
    if (!forked)
        choose_folder();
    ProcessId self;
    process_identify(getpid(), &self);
    if (state.folder.failed ||
        !STRING_FORMAT(trace_file.path, "%s/%d-%llu.jsonl", text_string(&state.folder), self.pid,
                       (unsigned long long)self.start))
        text_free(&state.folder);
    if (state.folder.length)
        retention_note(state.root.data);
    state.size = 0;

    Text executable = {0};
    process_executable(getpid(), &executable);
    record_process(&(Recorder){.write = write_header},
                   (ProcessEvent){.exe = text_string(&executable),
                                  .pid = getpid(),
                                  .ppid = getppid(),
                                  .mode = mode_names[host_mode()],
                                  .forked_after_init = forked && state.driver_started});
    text_free(&executable);
}

const char *trace_folder(void)
{
    const pid_t self = getpid();
    if (trace_file.pid != self) {
        if (!lock_take(&state.lock))
            return "";
        if (trace_file.pid != self)
            create();
        trace_file.pid = self;
        lock_release(&state.lock);
    }
    return text_string(&state.folder);
}

void trace(Event *event)
{
    if (!trace_folder()[0] || state.size > TRACE_MAX)
        return;
    Text line = {0};
    trace_append(event, &line, 0);
    const uint64_t before = atomic_fetch_add(&state.size, line.length);
    const uint64_t after = before + line.length;
    text_free(&line);
    if (after / RETENTION_STEP != before / RETENTION_STEP)
        retention_note(state.root.data);
    if (before < ROUTINE_MAX && after >= ROUTINE_MAX)
        trace(EVENT(capped, .size = (int64_t)after));
}

static void write_event(const Recorder *recorder, Event *event)
{
    (void)recorder;
    trace(event);
}

const Recorder trace_recorder = {.write = write_event};

bool trace_has_room(void)
{
    return state.size < ROUTINE_MAX || trace_file.pid != getpid();
}

void trace_note_start(void)
{
    state.driver_started = true;
}
