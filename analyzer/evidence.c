#include "analyzer/evidence.h"

#include "analyzer/code_json.h"

#include <stdlib.h>
#include <string.h>

/* What one process can make the analyzer hold, however long its trace is. */
enum { LIBRARY_MAX = 2048, FAILURE_MAX = 64, OPEN_CALL_MAX = 512 };

static Vendor vendor_of(const json_t *event)
{
    return (Vendor)string_index(field_string(event, "vendor"), vendor_names, VENDOR_COUNT,
                                VENDOR_NVIDIA);
}

static Stack *stack_of(Process *process, Vendor vendor)
{
    process->stacks[vendor].present = true;
    return &process->stacks[vendor];
}

static void on_process(Process *process, const json_t *event)
{
    string_replace(&process->exe, field_string(event, "exe"));
    string_replace(&process->host, field_string(event, "host"));
    process->pid = field_int(event, "pid");
    process->forked = field_flag(event, "forked");
    json_decref(process->variables);
    process->variables = json_deep_copy(json_object_get(event, "env"));
}

static void on_driver(Process *process, const json_t *event)
{
    Stack *stack = stack_of(process, vendor_of(event));
    stack->driver.level = field_int(event, "level");
    STRING_SET(stack->driver.version, field_string(event, "version"));
    string_replace(&stack->driver_path, field_string(event, "path"));
}

static void on_runtime(Process *process, const json_t *event)
{
    Runtime *runtime = &process->runtime;
    const int level = field_int(event, "level");
    const char *version = field_string(event, "version");
    /* An exact version says more than a lower bound of the same major. */
    const bool same_major = LEVEL_MAJOR(level) == LEVEL_MAJOR(runtime->level);
    if (same_major && !*version != !runtime->version[0] ? !*version : level <= runtime->level)
        return;
    runtime->level = level;
    STRING_SET(runtime->version, version);
    string_replace(&runtime->path, field_string(event, "path"));
}

static void on_library(Process *process, const json_t *event)
{
    if (process->program.count == LIBRARY_MAX) {
        STRING_SET(process->program.interpreter, "more than 2048 libraries");
        return;
    }
    Library *library = must(program_add(&process->program, field_string(event, "path")));
    library->own = field_flag(event, "own");
    code_from_json(event, &library->code);
}

static void keep(json_t **place, const json_t *event)
{
    json_decref(*place);
    *place = json_deep_copy(event);
}

static void on_rocm(Process *process, const json_t *event)
{
    stack_of(process, VENDOR_AMD);
    keep(&process->rocm, event);
}

static void on_rocblas(Process *process, const json_t *event)
{
    Rocblas *rocblas = &process->program.rocblas;
    rocblas_free(rocblas);
    text_add(&rocblas->library, "%s", field_string(event, "path"));
    text_add(&rocblas->folder, "%s", field_string(event, "folder"));
    text_add(&rocblas->targets, "%s", field_string(event, "targets"));
    rocblas->merged = field_flag(event, "merged");
}

static GpuRecord *find_gpu(const Process *process, Vendor vendor, int index)
{
    EACH (record, process->gpus, process->gpu_count)
        if (record->gpu.vendor == vendor && record->gpu.index == index)
            return record;
    return NULL;
}

static void on_gpu(Process *process, const json_t *event)
{
    Gpu gpu;
    gpu_from_json(event, &gpu);
    stack_of(process, gpu.vendor);
    GpuRecord *record = find_gpu(process, gpu.vendor, gpu.index);
    if (!record && process->gpu_count < (size_t)GPU_MAX * VENDOR_COUNT)
        record = LIST_ADD(process->gpus, process->gpu_count);
    if (record)
        *record = (GpuRecord){.gpu = gpu};
}

static void on_probe(Process *process, const json_t *event)
{
    stack_of(process, vendor_of(event))->probe = (ProbeState)string_index(
        field_string(event, "state"), probe_state_names, PROBE_STATE_COUNT, PROBE_UNUSED);
}

static void on_ruling(Process *process, const json_t *event)
{
    GpuRecord *record = find_gpu(process, vendor_of(event), field_int(event, "gpu"));
    if (!record)
        return;
    record->ruled = true;
    record->action = (Action)string_index(field_string(event, "action"), action_names, ACTION_COUNT,
                                          ACTION_NONE);
    record->answer =
        (Answer){field_flag(event, "refused") ? ANSWER_REFUSED : ANSWER_NONE,
                 field_number(event, "error") < 0 ? ANSWER_ABORTED : field_int(event, "error")};
    record->by_rocblas = field_flag(event, "rocblas");
    if (*field_string(event, "interpreter"))
        STRING_SET(process->program.interpreter, field_string(event, "interpreter"));
}

static void on_mask(Process *process, const json_t *event)
{
    Stack *stack = stack_of(process, vendor_of(event));
    stack->applied = field_flag(event, "applied");
    if (stack->assignments.length < KIB(4)) {
        text_separate(&stack->assignments, " ");
        text_add_shell_word(&stack->assignments, field_string(event, "assignment"));
    }
}

static bool is_init(const char *call)
{
    return string_equal(call, "cuInit") || string_equal(call, "hsa_init") ||
           string_equal(call, "hipInit");
}

static void call_free(Call *call)
{
    free(call->origin);
    code_free(&call->code);
}

static void on_enter(Process *process, const json_t *event)
{
    if (process->open_count == OPEN_CALL_MAX) {
        call_free(process->open_calls);
        process->open_calls[0] = process->open_calls[--process->open_count];
    }
    Call *call = LIST_ADD(process->open_calls, process->open_count);
    STRING_SET(call->name, field_string(event, "call"));
    call->vendor = call->name[0] == 'h' ? VENDOR_AMD : VENDOR_NVIDIA;
    call->thread = field_number(event, "tid");
    call->began = field_number(event, "t");
    call->origin = must(strdup(field_string(event, "origin")));
    call->own = field_flag(event, "own");
    call->gpu = json_object_get(event, "gpu") ? field_int(event, "gpu") : -1;
    call->has_code = json_object_get(event, "sets") != NULL;
    code_from_json(event, &call->code);

    Stack *stack = stack_of(process, call->vendor);
    if (is_init(call->name) && stack->init == INIT_NOT_CALLED)
        stack->init = INIT_ENTERED;
}

/* Takes over what `call` owns. */
static void add_failure(Process *process, Call *call, const json_t *event)
{
    const int result = field_int(event, "result");
    EACH (failure, process->failures, process->failure_count)
        if (failure->result == result && failure->call.gpu == call->gpu &&
            string_equal(failure->call.name, call->name) &&
            string_equal(failure->call.origin, call->origin)) {
            failure->times++;
            failure->recovered = false;
            call_free(call);
            return;
        }
    if (process->failure_count == FAILURE_MAX) {
        call_free(call);
        return;
    }
    *LIST_ADD(process->failures, process->failure_count) = (Failure){
        .call = *call,
        .result = result,
        .times = 1,
        .size = field_number(event, "size"),
        .memory_free =
            json_object_get(event, "memory_free") ? field_number(event, "memory_free") : -1};
}

static void note_success(Process *process, const Call *call)
{
    GpuRecord *record = find_gpu(process, call->vendor, call->gpu);
    /* A library that is loaded lazily has not met the GPU yet. */
    if (!call->has_code || !call->own || string_starts(call->name, "cuLibraryLoad"))
        return;
    if (record)
        record->loads++;
    EACH (failure, process->failures, process->failure_count)
        failure->recovered |= failure->call.has_code && failure->call.gpu == call->gpu;
}

static void on_leave(Process *process, const json_t *event)
{
    const char *name = field_string(event, "call");
    const int64_t thread = field_number(event, "tid");
    const int result = field_int(event, "result");
    size_t at = process->open_count;
    while (at && (process->open_calls[at - 1].thread != thread ||
                  !string_equal(process->open_calls[at - 1].name, name)))
        at--;
    if (!at)
        return;
    Call call = process->open_calls[at - 1];
    process->open_calls[at - 1] = process->open_calls[--process->open_count];

    Stack *stack = &process->stacks[call.vendor];
    if (is_init(name)) {
        if (stack->init != INIT_FAILED || !result || call.vendor == VENDOR_NVIDIA)
            stack->init_result = result;
        stack->init = result ? INIT_FAILED : INIT_SUCCEEDED;
    } else if (result) {
        add_failure(process, &call, event);
        return;
    } else {
        note_success(process, &call);
    }
    call_free(&call);
}

static void on_unreadable(Process *process, const json_t *event)
{
    if (process->unreadable_count++ == 0)
        text_add(&process->unreadable, "%s, line %lld: %s", field_string(event, "file"),
                 (long long)field_number(event, "line"), field_string(event, "why"));
}

void process_add_event(Process *process, const json_t *event)
{
    static const struct {
        const char *name;
        void (*handle)(Process *process, const json_t *event);
    } handlers[] = {
        {"enter", on_enter},
        {"leave", on_leave},
        {"process", on_process},
        {"driver", on_driver},
        {"runtime", on_runtime},
        {"library", on_library},
        {"gpu", on_gpu},
        {"probe", on_probe},
        {"ruling", on_ruling},
        {"mask", on_mask},
        {"rocm", on_rocm},
        {"rocblas", on_rocblas},
        {"unreadable", on_unreadable},
    };
    const char *name = field_string(event, "event");
    EACH (handler, handlers, COUNT(handlers))
        if (string_equal(name, handler->name)) {
            handler->handle(process, event);
            return;
        }
}

void process_free(Process *process)
{
    free(process->exe);
    free(process->host);
    free(process->runtime.path);
    json_decref(process->variables);
    json_decref(process->rocm);
    program_free(&process->program);
    EACH (stack, process->stacks, VENDOR_COUNT) {
        free(stack->driver_path);
        text_free(&stack->assignments);
    }
    EACH (failure, process->failures, process->failure_count)
        call_free(&failure->call);
    EACH (call, process->open_calls, process->open_count)
        call_free(call);
    free(process->gpus);
    free(process->failures);
    free(process->open_calls);
    text_free(&process->unreadable);
    *process = (Process){0};
}

const char *process_variable(const Process *process, const char *name)
{
    return json_string_value(json_object_get(process->variables, name));
}

const GpuRecord *process_gpu(const Process *process, Vendor vendor, int index)
{
    return find_gpu(process, vendor, index);
}

const Library *process_library(const Process *process, const char *prefix)
{
    EACH (library, process->program.libraries, process->program.count)
        if (string_starts(path_name(library->path), prefix))
            return library;
    return NULL;
}

const Library *process_own_library(const Process *process, Vendor vendor)
{
    EACH (library, process->program.libraries, process->program.count)
        if (library->own && code_containers(&library->code, vendor))
            return library;
    return NULL;
}

Judgement process_judge(const Process *process, const GpuRecord *record, const Library **blamed)
{
    return program_judge(&process->program, &record->gpu,
                         &process->stacks[record->gpu.vendor].driver, blamed);
}
