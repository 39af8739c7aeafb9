/* Lines that give versions, variables, build targets and the platform. */
#include "analyzer/engine/log/log.h"
#include "core/cuda/tables.h"
#include "core/settings.h"

#include <ctype.h>
#include <string.h>

static const char *match_end(const Line *line, const char *stops)
{
    const char *at = line->text + line->at;
    at += strcspn(at, stops);
    return at + strspn(at, ":= \"'");
}

static void set_driver(Log *log, const char *at)
{
    Driver *driver = &log->drivers[API_CUDA];
    char version[24];
    string_copy(version, smaller(sizeof version, strspn(at, "0123456789.") + 1), at);
    const int branch = string_number(&at);
    if (branch < 300 || branch > 999)
        return;
    STRING_SET(driver->version, version);
    if (!driver->level)
        driver->level = cuda_level_for_driver(version);
    log->api_seen[API_CUDA] = true;
}

/* nvidia-smi and collect_env. nvidia-smi's "CUDA Version" is the driver's level. */
static void read_driver_version(Log *log, const Line *line)
{
    const char *level = line_after(line, "cuda version:");
    if (level && line_has(line, "nvidia-smi") && level_parse(level + strspn(level, " ")))
        log->drivers[API_CUDA].level = level_parse(level + strspn(level, " "));
    set_driver(log, match_end(line, ":="));
}

static void read_driver_file(Log *log, const Line *line)
{
    if (!line_has(line, "compat") && !log->drivers[API_CUDA].version[0])
        set_driver(log, line->text + line->at + strlen("libcuda.so."));
}

static void read_reported_version(Log *log, const Line *line)
{
    char version[sizeof log->library_version];
    copy_until(version, sizeof version, match_end(line, ":"), " ");
    if (!isdigit((unsigned char)version[0]))
        return;
    if (line_has(line, "libcuda reported"))
        STRING_SET(log->library_version, version);
    else if (log->library_version[0] && !string_equal(version, log->library_version))
        log_remark(log, line,
                   (Remark){.cause = "driver-version-mismatch", .confidence = CONFIDENCE_LIKELY});
    set_driver(log, version);
}

static void read_driver_branch(Log *log, const Line *line)
{
    const char *at = line_after(line, " driver=");
    if (at)
        set_driver(log, at);
}

/* PyTorch: "... too old (found version 11040)" */
static void read_driver_level(Log *log, const Line *line)
{
    const char *at = line_after(line, "found version ");
    const int level = string_number(&at);
    if (level >= LEVEL(7, 0) && level < LEVEL(99, 0))
        log->drivers[API_CUDA].level = level;
}

static void read_torch_runtime(Log *log, const Line *line)
{
    const int level = level_parse(match_end(line, ":"));
    if (level)
        log->runtime_level = level;
}

/* "2.8.0+cu128" */
static void read_torch_build(Log *log, const Line *line)
{
    const char *cuda = line_after(line, "+cu");
    const char *rocm = line_after(line, "+rocm");
    const int number = cuda ? string_number(&cuda) : -1;
    if (number >= 90 && number < 400)
        log->runtime_level = LEVEL(number / 10, number % 10);
    log->api_seen[API_HIP] |= rocm != NULL;
}

static void read_hip_version(Log *log, const Line *line)
{
    const char *at = match_end(line, ":");
    Driver *driver = &log->drivers[API_HIP];
    if (level_parse(at)) {
        driver->level = level_parse(at);
        copy_until(driver->version, sizeof driver->version, at, " -");
    }
}

static void read_ollama_version(Log *log, const Line *line)
{
    const char *at = line_after(line, "(version ");
    at = at ? at : line_after(line, "version is ");
    if (at && isdigit((unsigned char)*at))
        copy_until(log->ollama, sizeof log->ollama, at, ") ");
}

/* NAME=value, or in ollama's settings NAME:value, where an empty one is unset. What ollama hands to
 * its runners is kept apart from the user's. */
static void read_variables(Log *log, const Line *line)
{
    const bool handed =
        line_has(line, "subprocess") || line_has(line, "extra_envs") || line_has(line, "filter");
    json_t *variables = handed ? log->handed_variables : log->variables;
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    for (const char *at = line->text;
         (at = strpbrk(at, "CHRN")) && json_object_size(variables) < 64;) {
        char name[48];
        char value[96];
        const size_t length = strspn(at, letters);
        string_copy(name, smaller(sizeof name, length + 1), at);
        at += length;
        if (length < 8 || (*at != '=' && *at != ':') || !variable_is_gpu_setting(name))
            continue;
        const bool in_message = *at == '=' && line_has(line, "check with ");
        const char *start = at + 1 + strspn(at + 1, "\"'");
        const int size = (int)strcspn(start, " \"'`]\\;)");
        /* Quotes beyond the log's own are part of the value, as systemd and cmd.exe leave them. */
        const char *quote =
            size && start - at - 1 > (*at == '=' && !in_message) && at[1] != ' ' ? "\"" : "";
        STRING_FORMAT(value, "%s%.*s%s", quote, size, start, quote);
        if (value[0] ? !strpbrk(value, "$<") : *at == '=' && !string_starts(name, "HSA_"))
            json_object_set_new(variables, name, json_text(value));
    }
}

/* "... supports CUDA capabilities sm_50 sm_60 compute_90." */
static void read_torch_targets(Log *log, const Line *line)
{
    Text targets = {0};
    for (const char *at = line->text + line->at; *at && targets.length < KIB(1);
         at += strcspn(at, " ,'["), at += *at != '\0') {
        char word[TARGET_MAX];
        SmTarget sm;
        copy_until(word, sizeof word, at, " ,.']\\");
        if (*at != ' ' && sm_parse(word, &sm))
            text_add(&targets, "%s ", word);
    }
    text_free(targets.length ? &log->targets : &targets);
    if (targets.length) {
        log->targets = targets;
        log->built = "PyTorch";
    }
}

/* "CUDA : ARCHS = 500,610,700", "CUDA.0.ARCHS=750,800" */
static void read_ggml_targets(Log *log, const Line *line)
{
    const char *at = match_end(line, "=");
    if (!isdigit((unsigned char)*at))
        return;
    text_free(&log->targets);
    log->built = "ggml";
    for (int number = 0; (number = string_number(&at)) >= 100 && log->targets.length < KIB(1);
         at += *at == ',')
        text_add(&log->targets, "compute_%d ", number / 10);
}

static void read_rocblas_folder(Log *log, const Line *line)
{
    char folder[256];
    const char *start = line_after(line, "cannot read ");
    copy_until(folder, sizeof folder, start, " ");
    char *name = strstr(folder, "TensileLibrary");
    if (name && name > folder)
        name[-1] = '\0';
    text_free(&log->rocblas.folder);
    text_add(&log->rocblas.folder, "%s", folder);
    log->api_seen[API_HIP] = true;
}

/* "libcudnn.so.9: cannot open shared object file", "Could not load library cublas64_12.dll" */
static void read_missing_library(Log *log, const Line *line)
{
    for (const char *at = line->text; *at; at += strcspn(at, " /\\'\"`{(="), at += *at != '\0') {
        char name[96] = "lib";
        const bool bare = !string_starts(at, "lib");
        copy_until(name + (bare ? 3 : 0), sizeof name - 3, *at == ' ' ? "" : at, " /\\'\"`:,");
        const bool is_driver = string_starts(name, "libcuda.") || string_starts(name, "libnvidia-");
        /* ollama's "unable to load" has an error number, which says more. */
        if (line_has(line, "cudart library") || line_has(line, "init failure"))
            return;
        if (string_starts(name, "libcuda.so") && !line_has(line, "symbol")) {
            log_remark(log, line,
                       (Remark){.cause = "driver-missing",
                                .confidence = CONFIDENCE_LIKELY,
                                .at_start_up = true});
            return;
        }
        if (strstr(name, bare ? ".dll" : ".so") && library_is_vendors(name) && !is_driver &&
            !line_has(line, "symbol") && !line_has(line, "version `")) {
            /* TensorFlow looks for TensorRT whether or not it is needed. */
            if (!string_starts(name, "libnvinfer"))
                log_remark(log, line,
                           (Remark){.cause = "library-missing",
                                    .confidence = CONFIDENCE_LIKELY,
                                    .at_start_up = true});
            return;
        }
    }
}

static void read_ggml_vendor(Log *log, const Line *line)
{
    log->api_seen[line_has(line, "rocm devices") ? API_HIP : API_CUDA] = true;
}

static void read_offload(Log *log, const Line *line)
{
    const char *at = line->text + line->at + strlen("offloaded ");
    const int layers = string_number(&at);
    if (layers > 0)
        log_success(log);
    else if (layers == 0)
        log_remark(log, line,
                   (Remark){.cause = "cpu-fallback",
                            .confidence = CONFIDENCE_LIKELY,
                            .at_start_up = true});
}

static void read_availability(Log *log, const Line *line)
{
    (void)line;
    log->gpu_worked = true;
}

#define FLAG(name)                                      \
    static void read_##name(Log *log, const Line *line) \
    {                                                   \
        (void)line;                                     \
        log->name = true;                               \
    }
FLAG(failed)
FLAG(wsl)
FLAG(windows)
FLAG(jetson)
FLAG(container)

const FactRow fact_rows[] = {
    {"driver version*:", read_driver_version},
    {"driver_version*=", read_driver_version},
    {"libcuda.so.", read_driver_file},
    {"driver too old", read_driver_branch},
    {"reported version is:", read_reported_version},
    {"amdgpu*is supported", read_availability},
    {"found version ", read_driver_level},
    {"cuda used to build pytorch*:", read_torch_runtime},
    {"torch version*+", read_torch_build},
    {"torch==*+", read_torch_build},
    {"hip runtime version*:", read_hip_version},
    {"rocm used to build pytorch*:", read_hip_version},
    {"listening on*(version ", read_ollama_version},
    {"ollama version is ", read_ollama_version},
    {"_visible_devices", read_variables},
    {"hsa_override_gfx_version", read_variables},
    {"_ptx_jit", read_variables},
    {"supports cuda capabilities", read_torch_targets},
    {"archs = ", read_ggml_targets},
    {".archs=", read_ggml_targets},
    {"rocblas error: cannot read ", read_rocblas_folder},
    {"cannot open shared object", read_missing_library},
    {"could not load", read_missing_library},
    {"could not locate", read_missing_library},
    {"couldn't open", read_missing_library},
    {"failed to load", read_missing_library},
    {"failed to open", read_missing_library},
    {"unable to load", read_missing_library},
    {"load library failed", read_missing_library},
    {"cannot load", read_missing_library},
    {"not found", read_missing_library},
    {"found * rocm devices", read_ggml_vendor},
    {"offloaded *layers to gpu", read_offload},
    {"is cuda available*true", read_availability},
    {"sigabrt", read_failed},
    {"microsoft-standard", read_wsl},
    {"/usr/lib/wsl", read_wsl},
    {"wsl2", read_wsl},
    {".dll", read_windows},
    {":\\users\\", read_windows},
    {":\\\\users\\\\", read_windows},
    {"/tegra", read_jetson},
    {"-tegra", read_jetson},
    {"variant=jetpack", read_jetson},
    {"jetson ", read_jetson},
    {"docker", read_container},
    {"nvidia-container", read_container},
};
const size_t fact_row_count = COUNT(fact_rows);
