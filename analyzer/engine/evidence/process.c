#include "analyzer/engine/evidence/process.h"

#include "analyzer/engine/events/code_json.h"
#include "analyzer/engine/events/known.h"
#include "analyzer/engine/events/made.h"

#include <stdlib.h>
#include <string.h>

#define DAY_US 86400000000ULL

static Stack *stack_of(Process *process, ApiId api)
{
    process->stacks[api].present = true;
    return &process->stacks[api];
}

static void on_process(Process *process, const json_t *event)
{
    string_replace(&process->exe, field_string(event, "exe"));
    string_replace(&process->host, field_string(event, "host"));
    process->pid = field_int(event, "pid");
    process->repeat = field_int(event, "repeat") ? (unsigned)field_int(event, "repeat") : 1;
    process->tells_need = json_object_get(event, "from") != NULL;
    process->simulated = field_flag(event, "simulated");
    process->forked_after_init = field_flag(event, "forked_after_init");
    json_decref(process->variables);
    process->variables = json_deep_copy(json_object_get(event, "env"));
}

static void on_driver(Process *process, const json_t *event)
{
    Stack *stack = stack_of(process, api_from_json(event));
    stack->driver.level = field_int(event, "level");
    stack->driver.is_stub = field_flag(event, "stub");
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
    if (!has_room(&process->limit, process->program.count, PROCESS_LIST_MAX, "libraries"))
        return;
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
    stack_of(process, API_HIP);
    keep(&process->rocm, event);
}

static void on_rocblas(Process *process, const json_t *event)
{
    KernelStore *rocblas = &process->program.kernels;
    kernel_store_free(rocblas);
    text_add(&rocblas->library, "%s", field_string(event, "path"));
    text_add(&rocblas->folder, "%s", field_string(event, "folder"));
    text_add(&rocblas->targets, "%s", field_string(event, "targets"));
    rocblas->merged = field_flag(event, "merged");
}

static GpuRecord *find_gpu(const Process *process, ApiId api, int index)
{
    return (GpuRecord *)process_gpu(process, api, index);
}

static void on_gpu(Process *process, const json_t *event)
{
    Gpu gpu;
    gpu_from_json(event, &gpu);
    stack_of(process, gpu.api);
    GpuRecord *record = find_gpu(process, gpu.api, gpu.index);
    if (!record && has_room(&process->limit, process->gpu_count, PROCESS_GPU_MAX, "GPUs"))
        record = LIST_ADD(process->gpus, process->gpu_count);
    if (record)
        *record = (GpuRecord){.gpu = gpu};
}

static void on_probe(Process *process, const json_t *event)
{
    stack_of(process, api_from_json(event))->probe = (ProbeState)string_index(
        field_string(event, "state"), probe_state_names, PROBE_STATE_COUNT, PROBE_UNUSED);
}

static void on_ruling(Process *process, const json_t *event)
{
    GpuRecord *record = find_gpu(process, api_from_json(event), field_int(event, "gpu"));
    if (!record)
        return;
    const char *action = field_string(event, "action");
    const char *need = field_string(event, "need");
    record->action = (Action)string_index(action, action_names, ACTION_COUNT, ACTION_NONE);
    if (string_equal(action, "kept-other-code"))
        record->action = ACTION_KEEP_UNNEEDED;
    record->need = (Need)string_index(need, need_names, NEED_COUNT, NEED_NONE);
    record->unneeded = record->action != ACTION_HIDE &&
                       (*need ? string_equal(need, need_names[NEED_NONE]) : process->tells_need);
    record->answer =
        (Answer){field_flag(event, "refused") ? ANSWER_REFUSED : ANSWER_NONE,
                 field_number(event, "error") < 0 ? ANSWER_ABORTED : field_int(event, "error")};
    record->by_rocblas = field_flag(event, "rocblas");
    if (*field_string(event, "interpreter"))
        STRING_SET(process->program.interpreter, field_string(event, "interpreter"));
}

static void on_mask(Process *process, const json_t *event)
{
    Stack *stack = stack_of(process, api_from_json(event));
    stack->applied = field_flag(event, "applied");
    const char *assignment = field_string(event, "assignment");
    EACH (earlier, stack->assignments.items, stack->assignments.count)
        if (strncmp(*earlier, assignment, strcspn(assignment, "=") + 1) == 0) {
            string_replace(earlier, assignment);
            return;
        }
    if (has_room(&process->limit, stack->assignments.count, PROCESS_GPU_MAX, "device lists"))
        words_add(&stack->assignments, assignment);
}

static void call_free(Call *call)
{
    free(call->origin);
    json_decref(call->enter);
    code_free(&call->code);
}

static void on_enter(Process *process, const json_t *event)
{
    if (!has_room(&process->limit, process->open_count, PROCESS_OPEN_CALL_MAX,
                  "calls that did not return"))
        return;
    Call *call = LIST_ADD(process->open_calls, process->open_count);
    STRING_SET(call->name, field_string(event, "call"));
    call->api = api_of_call(call->name);
    call->thread = field_number(event, "tid");
    call->enter = json_incref((json_t *)event);
    call->origin = must(strdup(field_string(event, "origin")));
    call->own = field_flag(event, "own");
    call->gpu = json_object_get(event, "gpu") ? field_int(event, "gpu") : -1;
    call->has_code = json_object_get(event, "sets") != NULL;
    call->binds = field_flag(event, "binds");
    STRING_SET(call->target, field_string(event, "target"));
    code_from_json(event, &call->code);

    Stack *stack = stack_of(process, call->api);
    if (call_is_init(call) && stack->init == INIT_NOT_CALLED)
        stack->init = INIT_ENTERED;
}

/* A load makes good the failed loads on its GPU, and an allocation the failed allocations. */
static json_t *unrecovered_on(Process *process, int gpu, bool loads)
{
    char key[24];
    STRING_FORMAT(key, "%d|%d", gpu, loads);
    if (!process->unrecovered)
        process->unrecovered = must(json_object());
    if (!json_object_get(process->unrecovered, key))
        json_object_set_new(process->unrecovered, key, must(json_array()));
    return json_object_get(process->unrecovered, key);
}

static void await_recovery(Process *process, Failure *failure)
{
    failure->recovered = false;
    if (failure->call.has_code || failure->size)
        json_array_append_new(unrecovered_on(process, failure->call.gpu, failure->call.has_code),
                              json_integer(failure - process->failures));
}

static void recover(Process *process, int gpu, bool loads)
{
    if (!process->unrecovered)
        return;
    json_t *waiting = unrecovered_on(process, gpu, loads);
    size_t i = 0;
    const json_t *position = NULL;
    json_array_foreach (waiting, i, position)
        process->failures[json_integer_value(position)].recovered = true;
    json_array_clear(waiting);
}

/* Takes over what `call` owns. */
static void add_failure(Process *process, Call *call, const json_t *event)
{
    const int result = field_signed(event, "result");
    char *key = string_new("%d|%d|%s|%s", result, call->gpu, call->name, call->origin);
    size_t at = 0;
    if (index_find(process->failure_index, key, &at)) {
        Failure *failure = &process->failures[at];
        failure->times++;
        failure->moved_on = false;
        failure->last_seen = process->calls;
        if (failure->recovered)
            await_recovery(process, failure);
        call_free(call);
    } else if (has_room(&process->limit, process->failure_count, PROCESS_LIST_MAX,
                        "distinct failures")) {
        index_add(&process->failure_index, key, process->failure_count);
        Failure *failure = LIST_ADD(process->failures, process->failure_count);
        *failure = (Failure){
            .call = *call,
            .result = result,
            .times = field_int(event, "times") ? (unsigned)field_int(event, "times") : 1,
            .recovered = field_flag(event, "recovered"),
            .moved_on = field_flag(event, "moved_on"),
            .last_seen = process->calls,
            .leave = json_incref((json_t *)event),
            .size = field_number(event, "size"),
            .memory_free =
                json_object_get(event, "memory_free") ? field_number(event, "memory_free") : -1};
        if (!failure->recovered)
            await_recovery(process, failure);
    } else {
        call_free(call);
    }
    free(key);
}

static void note_success(Process *process, const Call *call, const json_t *event)
{
    GpuRecord *record = find_gpu(process, call->api, call->gpu);
    const bool loaded = call->binds && call->own;
    if (record && loaded) {
        record->loads++;
        record->last_load = process->calls;
    }
    if (loaded)
        recover(process, call->gpu, true);
    if (field_number(event, "size"))
        recover(process, call->gpu, false);
}

static void on_leave(Process *process, const json_t *event)
{
    Call *open = (Call *)process_open_call(process, event);
    const int result = field_signed(event, "result");
    if (!open)
        return;
    Call call = *open;
    process->calls++;
    *open = process->open_calls[--process->open_count];

    /* The host's own handler has dealt with the signal. */
    if (field_number(process->crash, "tid") == call.thread)
        keep(&process->crash, NULL);
    Stack *stack = &process->stacks[call.api];
    if (call_is_init(&call)) {
        if (stack->init != INIT_FAILED || !result || call.api == API_CUDA)
            stack->init_result = result;
        stack->init = result ? INIT_FAILED : INIT_SUCCEEDED;
    } else if (result) {
        add_failure(process, &call, event);
        return;
    } else {
        note_success(process, &call, event);
    }
    call_free(&call);
}

static Compile *compile_of(Process *process, const json_t *event)
{
    const int gpu = json_object_get(event, "gpu") ? field_int(event, "gpu") : -1;
    char *key =
        string_new("%d|%s|%s", gpu, field_string(event, "target"), field_string(event, "origin"));
    size_t at = 0;
    Compile *compile = NULL;
    if (index_find(process->compile_index, key, &at)) {
        compile = &process->compiles[at];
    } else if (has_room(&process->limit, process->compile_count, PROCESS_LIST_MAX,
                        "distinct compiles")) {
        index_add(&process->compile_index, key, process->compile_count);
        compile = LIST_ADD(process->compiles, process->compile_count);
        *compile =
            (Compile){.origin = must(strdup(field_string(event, "origin"))),
                      .gpu = gpu,
                      .began = (int64_t)smaller((uint64_t)field_number(event, "t"), INT64_MAX / 4) -
                               field_int(event, "us"),
                      .version = field_int(event, "version"),
                      .is_ptx = field_int(event, "version") > 0};
        STRING_SET(compile->call, field_string(event, "call"));
        STRING_SET(compile->target, field_string(event, "target"));
    }
    free(key);
    return compile;
}

static void on_jit(Process *process, const json_t *event)
{
    Compile *compile = compile_of(process, event);
    if (!compile)
        return;
    compile->us += (int64_t)smaller((uint64_t)field_number(event, "us"), DAY_US);
    const char *cache = field_string(event, "cache");
    if (!*cache) { /* a report has the totals */
        compile->hits += (unsigned)field_int(event, "hits");
        compile->misses += (unsigned)field_int(event, "misses");
        compile->unknown += (unsigned)field_int(event, "unknown");
        return;
    }
    const int unit = field_int(event, "unit");
    const bool miss = string_equal(cache, "miss");
    if (unit && unit == compile->last_unit) {
        if (!miss || !compile->last_was_hit)
            return;
        compile->hits--;
    }
    compile->last_unit = unit;
    compile->last_was_hit = string_equal(cache, "hit");
    ++*(miss ? &compile->misses : compile->last_was_hit ? &compile->hits : &compile->unknown);
}

static void on_sign(Process *process, const json_t *event)
{
    if (!has_room(&process->limit, process->sign_count, PROCESS_LIST_MAX, "signs and errors"))
        return;
    Sign *sign = LIST_ADD(process->signs, process->sign_count);
    *sign = (Sign){.cause = cause_find(field_string(event, "cause")),
                   .confidence =
                       (Confidence)string_index(field_string(event, "confidence"), confidence_names,
                                                CONFIDENCE_COUNT, CONFIDENCE_POSSIBLE),
                   .api = api_from_json(event),
                   .number = field_signed(event, "number"),
                   .harmless = field_flag(event, "harmless"),
                   .text = must(strdup(field_string(event, "text")))};
    if (sign->cause != CAUSE_COUNT)
        process->sign_counts[sign->cause]++;
}

static void on_host(Process *process, const json_t *event)
{
    keep(&process->host_facts, event);
}

static void on_jit_cache(Process *process, const json_t *event)
{
    keep(&process->jit_cache, event);
}

static void on_log(Process *process, const json_t *event)
{
    keep(&process->log, event);
}

static void on_preload(Process *process, const json_t *event)
{
    keep(&process->preload, event);
}

/* A handler that ends in abort raises a second signal, which says less than the first. */
static void on_crash(Process *process, const json_t *event)
{
    if (!process->crash)
        keep(&process->crash, event);
}

static void on_capped(Process *process, const json_t *event)
{
    (void)event;
    process->capped = true;
}

static void on_unreadable(Process *process, const json_t *event)
{
    if (process->unreadable_count++ == 0)
        text_add(&process->unreadable, "%s, line %lld: %s", field_string(event, "file"),
                 (long long)field_number(event, "line"), field_string(event, "why"));
}

static void on_limit(Process *process, const json_t *event)
{
    if (!process->limit)
        process->limit = must(strdup(field_string(event, "what")));
}

bool process_add_event(Process *process, const json_t *event)
{
    static const struct {
        const char *name;
        void (*handle)(Process *process, const json_t *event);
        Subject subject;
    } handlers[] = {
        {"enter", on_enter, SUBJECT_CALL},     {"leave", on_leave, SUBJECT_NONE},
        {"process", on_process, SUBJECT_NONE}, {"driver", on_driver, SUBJECT_VENDOR},
        {"runtime", on_runtime, SUBJECT_NONE}, {"library", on_library, SUBJECT_NONE},
        {"gpu", on_gpu, SUBJECT_VENDOR},       {"probe", on_probe, SUBJECT_VENDOR},
        {"ruling", on_ruling, SUBJECT_VENDOR}, {"mask", on_mask, SUBJECT_VENDOR},
        {"jit", on_jit, SUBJECT_NONE},         {"jit-cache", on_jit_cache, SUBJECT_NONE},
        {"sign", on_sign, SUBJECT_CAUSE},      {"error", on_sign, SUBJECT_VENDOR},
        {"host", on_host, SUBJECT_NONE},       {"log", on_log, SUBJECT_NONE},
        {"preload", on_preload, SUBJECT_NONE}, {"crash", on_crash, SUBJECT_NONE},
        {"capped", on_capped, SUBJECT_NONE},   {"rocm", on_rocm, SUBJECT_NONE},
        {"rocblas", on_rocblas, SUBJECT_NONE}, {"unreadable", on_unreadable, SUBJECT_NONE},
        {"limit", on_limit, SUBJECT_NONE},
    };
    const char *name = field_string(event, "event");
    EACH (handler, handlers, COUNT(handlers)) {
        if (!string_equal(name, handler->name))
            continue;
        json_t *known = known_part(event, handler->subject, &process->foreign);
        const bool understood = known != NULL;
        if (understood)
            handler->handle(process, known);
        json_decref(known);
        return understood;
    }
    return true;
}

void process_free(Process *process)
{
    free(process->exe);
    free(process->host);
    free(process->runtime.path);
    free(process->foreign);
    free(process->limit);
    json_decref(process->failure_index);
    json_decref(process->compile_index);
    json_decref(process->unrecovered);
    json_decref(process->variables);
    json_decref(process->rocm);
    json_decref(process->host_facts);
    json_decref(process->jit_cache);
    json_decref(process->crash);
    json_decref(process->log);
    json_decref(process->preload);
    program_free(&process->program);
    EACH (stack, process->stacks, API_COUNT) {
        free(stack->driver_path);
        words_free(&stack->assignments);
    }
    EACH (failure, process->failures, process->failure_count) {
        call_free(&failure->call);
        json_decref(failure->leave);
    }
    EACH (compile, process->compiles, process->compile_count)
        free(compile->origin);
    EACH (sign, process->signs, process->sign_count)
        free(sign->text);
    free(process->compiles);
    free(process->signs);
    EACH (call, process->open_calls, process->open_count)
        call_free(call);
    free(process->gpus);
    free(process->failures);
    free(process->open_calls);
    text_free(&process->unreadable);
    *process = (Process){0};
}
