#include "analyzer/engine/causes/cause.h"
#include "analyzer/sources/machine/doctor.h"
#include "analyzer/sources/machine/loader.h"
#include "core/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    LiveMachine *live;
    const Recorder *recorder;
    ApiId api;
} Exam;

static void record_sign(const Exam *exam, CauseId cause, Confidence confidence, char *text)
{
    emit(exam->recorder, EVENT(sign, .api = exam->api, .cause = causes[cause]->id,
                               .confidence = confidence_names[confidence], .text = text));
    free(text);
}

static void record_init(const Exam *exam, int result, bool returned)
{
    emit(exam->recorder, EVENT(enter, .call = "cuInit"));
    if (returned)
        emit(exam->recorder, EVENT(leave, .call = "cuInit", .result = result));
}

/* Python's packages load the libraries of NVIDIA's wheels themselves, from wherever they are. */
static void add_wheel_folders(const Program *program, Text *folders)
{
    const char *path = program->count ? program->libraries->path : "";
    const char *end = strstr(path, "-packages/");
    char *root = string_new("%.*s-packages/nvidia", end ? (int)(end - path) : 0, path);
    Folder wheels = {0};
    if (end)
        folder_list(root, &wheels);
    for (size_t i = 0; i < wheels.count; i++) {
        text_separate(folders, ":");
        text_add(folders, "%s/%s/lib", root, wheels.entries[i]->d_name);
    }
    folder_free(&wheels);
    free(root);
}

/* A copy that wins through LD_LIBRARY_PATH over the one that the program brings. */
static void check_shadowing(const Exam *exam, const char *library, const char *first,
                            const char *last, const Dependencies *found)
{
    const char *inherited = getenv("LD_LIBRARY_PATH");
    if (!inherited)
        return;
    char *saved = string_new("%s", inherited);
    unsetenv("LD_LIBRARY_PATH");
    Dependencies own = loader_resolve(library, first, last);
    setenv("LD_LIBRARY_PATH", saved, 1);
    free(saved);
    EACH (bundled, own.found.items, own.found.count)
        EACH (winner, found->found.items, found->found.count) {
            const char *name = path_name(*bundled);
            if (strstr(*bundled, "-packages/") && library_is_vendors(name) &&
                !string_equal(*winner, *bundled) &&
                strncmp(name, path_name(*winner), strcspn(name, ".") + 1) == 0)
                record_sign(exam, CAUSE_LIBRARY_SHADOWED, CONFIDENCE_POSSIBLE,
                            string_new("%s wins over %s", *winner, *bundled));
        }
    dependencies_free(&own);
}

static void check_library(const Exam *exam, const Backend *backend, const char *library, char **hip)
{
    /* ollama puts a backend's folder, and the one above, first in its runners' LD_LIBRARY_PATH. */
    char *first =
        strstr(backend->folder, "ollama")
            ? string_new("%s:%s/..:%s/rocm", backend->folder, backend->folder, backend->folder)
            : string_new("%s", "");
    Text last = {0};
    add_wheel_folders(&backend->program, &last);
    Dependencies dependencies = loader_resolve(library, first, text_string(&last));
    EACH (name, dependencies.missing.items, dependencies.missing.count)
        if (library_is_vendors(*name) && !string_starts(*name, "libcuda.so"))
            record_sign(exam, CAUSE_LIBRARY_MISSING,
                        last.length ? CONFIDENCE_POSSIBLE : CONFIDENCE_CONFIRMED,
                        string_new("%s needs %s, which the loader does not find",
                                   path_name(library), *name));
    EACH (complaint, dependencies.complaints.items, dependencies.complaints.count) {
        const char *copy = strstr(*complaint, ": ");
        char *name = string_new("%.*s", (int)strcspn(copy + 2, ":"), copy + 2);
        if (library_is_vendors(path_name(name)))
            record_sign(exam, CAUSE_LIBRARY_SHADOWED, CONFIDENCE_CONFIRMED,
                        string_new("%s", copy + 2));
        free(name);
    }
    EACH (path, dependencies.found.items, dependencies.found.count)
        if (string_starts(path_name(*path), "libamdhip64"))
            string_replace(hip, *path);
    check_shadowing(exam, library, first, text_string(&last), &dependencies);
    dependencies_free(&dependencies);
    text_free(&last);
    free(first);
}

static void record_missing_driver(const Exam *exam)
{
    const LiveMachine *live = exam->live;
    if (!api_of(API_CUDA)->has_hardware(&live->host.event) &&
        api_of(API_HIP)->has_hardware(&live->host.event))
        record_sign(exam, CAUSE_WRONG_VENDOR_BUILD, CONFIDENCE_CONFIRMED,
                    string_new("this is a CUDA build, and the machine has only AMD GPUs"));
    else
        record_sign(exam, CAUSE_DRIVER_MISSING, CONFIDENCE_CONFIRMED,
                    string_new("the loader finds no libcuda.so.1%s%s",
                               live->host.event.container ? " in this container" : "",
                               api_of(API_CUDA)->has_hardware(&live->host.event)
                                   ? ""
                                   : ", and no NVIDIA GPU is to be seen"));
}

static void examine_stack(const Exam *exam, const Program *program, const char *hip)
{
    LiveMachine *live = exam->live;
    Probe probe;
    Plan *plan = live_plan(live, exam->api, program, hip, true, &probe);
    plan_withdraw(plan, ACTION_KEEP_OBSERVING);
    if (exam->api == API_HIP) {
        record_driver(exam->recorder, API_HIP, hip, &plan->listing.machine.driver);
        record_stack(exam->recorder, &root_live, plan, program, "");
    } else if (!live->libcuda) {
        record_missing_driver(exam);
    } else {
        record_driver(exam->recorder, API_CUDA, live->libcuda, &plan->listing.machine.driver);
        if (plan->listed || probe.state == PROBE_TIMED_OUT)
            record_init(exam, plan->listing.result, plan->listed);
        else
            record_sign(exam, CAUSE_GPU_INIT_FAILED, CONFIDENCE_LIKELY,
                        string_new("%s does not load, or crashes in cuInit", live->libcuda));
    }
    record_plan(exam->recorder, plan, program, &probe);
    plan_free(plan);
}

static void record_start(const Exam *exam, const char *name)
{
    record_process(exam->recorder, (ProcessEvent){.exe = name});
    emit(exam->recorder, &(Event){.kind = EVENT_host, .host = exam->live->host.event});
}

static void examine_backend(LiveMachine *live, const Backend *backend, const Recorder *recorder)
{
    const Exam exam = {live, recorder, backend->api};
    const Program *program = &backend->program;
    char *hip = backend->driver ? string_new("%s", backend->driver) : NULL;
    record_start(&exam, backend->folder);
    EACH (library, program->libraries, program->count) {
        record_library(recorder, library);
        if (library->own && !library->code.damage[0])
            check_library(&exam, backend, library->path, &hip);
    }
    char major[16];
    STRING_FORMAT(major, "%d", LEVEL_MAJOR(backend->runtime));
    if (backend->runtime)
        emit(recorder, EVENT(runtime, .version = major, .level = backend->runtime));
    examine_stack(&exam, program, hip);
    free(hip);
}

static void examine_machine(LiveMachine *live, const Recorder *recorder)
{
    const bool amd = api_of(API_HIP)->has_hardware(&live->host.event);
    Exam exam = {live, recorder, API_CUDA};
    record_start(&exam, "");
    if (api_of(API_CUDA)->has_hardware(&live->host.event) || (live->libcuda && !amd))
        examine_stack(&exam, &(Program){0}, NULL);
    else if (!amd)
        record_sign(
            &exam, CAUSE_NO_GPU_FOUND, CONFIDENCE_CONFIRMED,
            string_new("no NVIDIA or AMD GPU is on the PCI bus, and no driver is installed"));
    exam.api = API_HIP;
    /* Whatever HIP is installed need not be the one that a program brings, so only the kernel is
     * asked. */
    if (amd)
        examine_stack(&exam, &(Program){0}, NULL);
}

static bool has_vendor(const LiveMachine *live, ApiId api)
{
    return api_of(api)->has_hardware(&live->host.event) ||
           (api == API_CUDA && live->libcuda && !api_of(API_HIP)->has_hardware(&live->host.event));
}

void doctor_examine(LiveMachine *live, const Backends *backends, const Recorder *recorder)
{
    /* A backend for another vendor is beside the point when there is one for this machine's. */
    bool any_fits = false;
    EACH (backend, backends->items, backends->count)
        any_fits |= has_vendor(live, backend->api);
    EACH (backend, backends->items, backends->count)
        if (!any_fits || has_vendor(live, backend->api))
            examine_backend(live, backend, recorder);
    if (!backends->count)
        examine_machine(live, recorder);
}
