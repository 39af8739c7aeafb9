#include "analyzer/engine/diagnosis.h"

#include "analyzer/rules/rules.h"

#include <stdlib.h>
#include <string.h>

enum { ROW_MAX = 16384, OUTCOME_MAX = 8, SERVICE_MAX = 1024 };

char *gpu_identity(const Process *process, const Gpu *gpu)
{
    const bool named = gpu->uuid[0] || gpu->pci[0];
    return string_new("%s|%s|%s|%s|%d", process->host ? process->host : "", gpu->uuid, gpu->pci,
                      named ? "" : gpu->target, named ? 0 : gpu->index);
}

static GpuRow *row_for(Diagnosis *diagnosis, const char *identity, const Gpu *gpu)
{
    if (!diagnosis->row_index)
        diagnosis->row_index = must(json_object());
    const json_t *position = json_object_get(diagnosis->row_index, identity);
    if (position)
        return &diagnosis->rows[json_integer_value(position)];
    if (diagnosis->row_count == ROW_MAX)
        return NULL;
    json_object_set_new_nocheck(diagnosis->row_index, identity,
                                json_integer((json_int_t)diagnosis->row_count));
    const Process *process = &diagnosis->process;
    GpuRow *row = LIST_ADD(diagnosis->rows, diagnosis->row_count);
    *row = (GpuRow){.host = must(strdup(process->host ? process->host : "")),
                    .gpu = *gpu,
                    .driver = process->stacks[gpu->api].driver,
                    .outcomes = must(json_object())};
    return row;
}

static void note_service(Diagnosis *diagnosis, const char *identity, const char *library)
{
    EACH (service, diagnosis->services, diagnosis->service_count)
        if (string_equal(service->gpu, identity) && string_equal(service->library, library))
            return;
    if (diagnosis->service_count < SERVICE_MAX)
        *LIST_ADD(diagnosis->services, diagnosis->service_count) =
            (Service){must(strdup(identity)), must(strdup(library))};
}

static bool process_lacks_libraries(const Process *process)
{
    EACH (sign, process->signs, process->log ? 0 : process->sign_count)
        if (string_starts(sign->cause, "library-") && sign->confidence == CONFIDENCE_CONFIRMED)
            return true;
    return false;
}

static void note_gpu(Diagnosis *diagnosis, const GpuRecord *record)
{
    const Process *process = &diagnosis->process;
    const Stack *stack = &process->stacks[record->gpu.api];
    char *identity = gpu_identity(process, &record->gpu);
    GpuRow *row = row_for(diagnosis, identity, &record->gpu);
    const bool started = !process_start_error(process, record->gpu.api) &&
                         !process_lacks_libraries(process) &&
                         !(record->gpu.api == API_CUDA && process_runtime_too_new(process));
    const bool lacks_rocblas = record->by_rocblas && record->action != ACTION_KEEP_ACCEPTED;
    diagnosis->run_used_gpu |= started && record->action != ACTION_HIDE;
    EACH (library, process->program.libraries, row ? process->program.count : 0) {
        if (!library->own || !code_containers(&library->code, record->gpu.api))
            continue;
        const Verdict verdict = lacks_rocblas
                                    ? VERDICT_INCOMPATIBLE
                                    : judge(&library->code, &record->gpu, &stack->driver).verdict;
        const bool accepted = record->action == ACTION_KEEP_ACCEPTED;
        const bool runs = accepted || verdict == VERDICT_NATIVE || verdict == VERDICT_JIT;
        const char *outcome = record->action == ACTION_HIDE ? "hidden"
                              : accepted                    ? "accepted by the driver"
                              : runs && !started            ? "cannot start"
                                                            : verdict_names[verdict];
        if (json_object_size(row->outcomes) < OUTCOME_MAX || !runs)
            json_object_set_new(row->outcomes, library->path, json_string(outcome));
        if (runs && started && record->action != ACTION_HIDE) {
            row->usable = true;
            note_service(diagnosis, identity, library->path);
        }
    }
    if (row)
        row->hidden |= record->action == ACTION_HIDE;
    free(identity);
}

Findings diagnose_process(const Process *process)
{
    Findings found = {0};
    EACH (cause, causes, cause_count) {
        const Inquiry inquiry = {process, cause, &found};
        if (cause->rule)
            cause->rule(&inquiry);
        rule_reported(&inquiry);
    }
    /* A mere candidate is noise beside a cause that is known. */
    bool known = false;
    EACH (finding, found.items, found.count)
        known |= finding->severity == SEVERITY_ERROR && finding->confidence != CONFIDENCE_POSSIBLE;
    EACH (finding, found.items, known ? found.count : 0)
        finding->dropped =
            finding->severity == SEVERITY_ERROR && finding->confidence == CONFIDENCE_POSSIBLE;
    return found;
}

static void end_process(Diagnosis *diagnosis)
{
    Process *process = &diagnosis->process;
    if (!diagnosis->process_open)
        return;
    Findings found = diagnose_process(process);
    EACH (record, process->gpus, process->gpu_count)
        note_gpu(diagnosis, record);
    diagnosis->saw_gpu_facts |= found.count || process->runtime.level || process->host_facts ||
                                field_flag(process->log, "gpu_worked") ||
                                process->stacks[API_CUDA].present ||
                                process->stacks[API_HIP].present;
    findings_merge(&diagnosis->run, &found);

    if (!diagnosis->hosts)
        diagnosis->hosts = must(json_object());
    if (process->host && *process->host)
        json_object_set_new(diagnosis->hosts, process->host, json_true());
    diagnosis->processes += process->repeat;
    diagnosis->simulated |= process->simulated;
    if (diagnosis->observer)
        diagnosis->observer(diagnosis->observer_context, process);
    diagnosis->process_open = false;
    process_free(process);
}

/* Backends are alternatives when they are ggml's, or files of one name in different folders. */
static bool are_alternatives(const char *a, const char *b)
{
    const bool ggml =
        string_starts(path_name(a), "libggml-") && string_starts(path_name(b), "libggml-");
    return !string_equal(a, b) && (ggml || string_equal(path_name(a), path_name(b)));
}

static void excuse(const Diagnosis *diagnosis, Finding *finding)
{
    EACH (service, diagnosis->services, finding->backend ? diagnosis->service_count : 0)
        if (are_alternatives(service->library, finding->backend) &&
            (!finding->backend_gpu || string_equal(service->gpu, finding->backend_gpu))) {
            finding->severity = SEVERITY_INFO;
            text_free(&finding->fix);
            text_add(&finding->fix, "none needed: the program can use %s instead",
                     service->library);
            break;
        }
    free(finding->backend);
    free(finding->backend_gpu);
    finding->backend = finding->backend_gpu = NULL;
}

static void end_run(void *context)
{
    Diagnosis *diagnosis = context;
    end_process(diagnosis);
    EACH (finding, diagnosis->run.items, diagnosis->run.count) {
        excuse(diagnosis, finding);
        finding->dropped = finding->unless_gpu_used && diagnosis->run_used_gpu;
    }
    diagnosis->used_gpu |= diagnosis->run_used_gpu;
    diagnosis->run_used_gpu = false;
    findings_merge(&diagnosis->findings, &diagnosis->run);
    findings_sort(&diagnosis->findings);
    EACH (service, diagnosis->services, diagnosis->service_count) {
        free(service->gpu);
        free(service->library);
    }
    diagnosis->service_count = 0;
}

static void take_event(void *context, const json_t *event)
{
    Diagnosis *diagnosis = context;
    if (string_equal(field_string(event, "event"), "process"))
        end_process(diagnosis);
    diagnosis->process_open = true;
    process_add_event(&diagnosis->process, event);
}

Sink diagnosis_sink(Diagnosis *diagnosis)
{
    return (Sink){diagnosis, take_event, end_run};
}

Status diagnosis_status(const Diagnosis *diagnosis)
{
    return findings_count(&diagnosis->findings, SEVERITY_ERROR) ? STATUS_FINDING : STATUS_OK;
}

void diagnosis_free(Diagnosis *diagnosis)
{
    end_run(diagnosis);
    findings_free(&diagnosis->findings);
    EACH (row, diagnosis->rows, diagnosis->row_count) {
        free(row->host);
        json_decref(row->outcomes);
    }
    free(diagnosis->rows);
    free(diagnosis->services);
    json_decref(diagnosis->row_index);
    json_decref(diagnosis->hosts);
    *diagnosis = (Diagnosis){0};
}
