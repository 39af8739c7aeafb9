/* Lines that name a GPU. */
#include "analyzer/base/gpu_names.h"
#include "analyzer/engine/log/log.h"
#include "core/cuda/tables.h"
#include "core/hip/tables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool could_be_same(const Gpu *a, const Gpu *b)
{
    if (a->api != b->api)
        return false;
    if (a->name[0] && b->name[0] && (strstr(a->name, b->name) || strstr(b->name, a->name)))
        return true;
    const size_t length = strcspn(a->target, ":");
    return length && length == strcspn(b->target, ":") &&
           strncmp(a->target, b->target, length) == 0;
}

/* The same GPU shows up in several listings. Within one, `label` tells two like GPUs apart. */
static void add_gpu(Log *log, Gpu gpu, GpuSource source, const char *label)
{
    EACH (known, log->gpus, log->gpu_count)
        if (gpu.name[0] && string_equal(known->gpu.name, gpu.name) &&
            string_equal(known->labels[source], label) &&
            (!gpu.target[0] || string_equal(known->gpu.target, gpu.target)))
            return;
    Gpu product = {0};
    const bool named = gpu.name[0] && gpu_from_product(gpu.name, &product);
    if (!gpu.target[0])
        STRING_SET(gpu.target, product.target);
    if (!gpu.target[0] && !string_starts(gpu.name, "NVIDIA"))
        return;
    gpu.api = string_starts(gpu.target, "gfx") ? API_HIP : API_CUDA;
    /* Old ggml builds for ROCm print AMD's major and minor as a compute capability. */
    if (gpu.api == API_CUDA && (strcasestr(gpu.name, "radeon") || strstr(gpu.name, "AMD"))) {
        gpu.api = API_HIP;
        STRING_SET(gpu.target, product.target);
    }
    if (named && gpu.api == API_HIP)
        STRING_SET(gpu.real_target, product.target);
    log->api_seen[gpu.api] = true;

    LoggedGpu *place = NULL;
    EACH (known, log->gpus, log->gpu_count)
        if (!place && could_be_same(&known->gpu, &gpu) &&
            (!known->labels[source][0] || string_equal(known->labels[source], label)))
            place = known;
    if (!place && log->gpu_count == LOGGED_GPU_MAX)
        return;
    if (!place)
        (place = &log->gpus[log->gpu_count++])->gpu = gpu;
    STRING_SET(place->labels[source], label);
    if (strlen(gpu.name) > strlen(place->gpu.name))
        STRING_SET(place->gpu.name, gpu.name);
    if (!place->gpu.target[0])
        STRING_SET(place->gpu.target, gpu.target);
    if (!place->gpu.memory_total)
        place->gpu.memory_total = gpu.memory_total;
}

/* "8.6", "sm_86", "gfx1100" or "gfx90a:sramecc+:xnack-" */
static void read_target(const char *text, Gpu *gpu)
{
    char word[TARGET_MAX];
    copy_until(word, sizeof word, text ? text : "", " ,;()\"']");
    if (string_ends(word, "."))
        word[strlen(word) - 1] = '\0';
    Gpu parsed = {0};
    if (gpu_from_target(word, &parsed))
        STRING_SET(gpu->target, parsed.target);
}

static const char *find_gfx(const Line *line)
{
    for (const char *at = line->text; (at = strstr(at, "gfx")); at++)
        if (isdigit((unsigned char)at[3]))
            return at;
    return NULL;
}

/* "  Device 0: NVIDIA GeForce RTX 3090, compute capability 8.6, VMM: yes"
 * "  Device 1: AMD Radeon 740M Graphics, gfx1103 (0x1103), VMM: no" */
static void read_ggml_device(Log *log, const Line *line)
{
    Gpu gpu = {0};
    char label[16];
    const char *at = line->text + line->at + strlen("device ");
    copy_until(label, sizeof label, at, ":");
    if (string_number(&at) < 0 || *at != ':')
        return;
    copy_until(gpu.name, sizeof gpu.name, at + 1, ",");
    read_target(find_gfx(line) ? find_gfx(line) : line_after(line, "compute capability "), &gpu);
    add_gpu(log, gpu, SOURCE_GGML, label);
}

static void read_ollama_gpu(Log *log, const Line *line)
{
    Gpu gpu = {0};
    char value[64];
    if (!line_value(line, " description=", gpu.name, sizeof gpu.name) &&
        !line_value(line, " device=", gpu.name, sizeof gpu.name))
        line_value(line, " name=", gpu.name, sizeof gpu.name);
    if (line_value(line, " compute=", value, sizeof value) ||
        line_value(line, " gpu_type=", value, sizeof value) ||
        line_value(line, " gfx_target=", value, sizeof value) ||
        line_value(line, " gfx=", value, sizeof value))
        read_target(value, &gpu);
    else if (line_has(line, "amdgpu ["))
        read_target(find_gfx(line), &gpu);
    if (line_value(line, " total=", value, sizeof value) && strstr(value, "GiB") &&
        strtod(value, NULL) > 0 && strtod(value, NULL) < 1e6)
        gpu.memory_total = MIB(strtod(value, NULL) * 1024);
    if (!line_value(line, " id=", value, sizeof value))
        line_value(line, " gpu=", value, sizeof value);
    add_gpu(log, gpu, SOURCE_OLLAMA, value);
}

static void read_inference_compute(Log *log, const Line *line)
{
    char library[16];
    char driver[16];
    line_value(line, " library=", library, sizeof library);
    if (!log->ollama[0])
        STRING_SET(log->ollama, "0");
    if (strcasecmp(library, "cpu") == 0) {
        log_remark(log, line, (Remark){.cause = "cpu-fallback", .at_start_up = true});
        return;
    }
    if (!library[0])
        return;
    log->new_ollama |= line_has(line, "libdirs=");
    /* Here driver= is the CUDA level. */
    const bool cuda = strcasecmp(library, "cuda") == 0;
    if (cuda && line_value(line, " driver=", driver, sizeof driver) &&
        level_parse(driver) >= LEVEL(9, 0))
        log->drivers[API_CUDA].level = level_parse(driver);
    if (cuda || strcasecmp(library, "rocm") == 0) {
        read_ollama_gpu(log, line);
        log_success(log);
    }
    log->gpu_worked = true;
}

/* "|   0  NVIDIA GeForce RTX 3090        Off |   00000000:01:00.0  On |   N/A |" */
static void read_smi_row(Log *log, const Line *line)
{
    Gpu gpu = {0};
    char label[16];
    const char *at = line->text + strspn(line->text, "| ");
    copy_until(label, sizeof label, at, " ");
    if (line->text[0] != '|' || string_number(&at) < 0 || *at != ' ')
        return;
    copy_until(gpu.name, sizeof gpu.name, at, "|");
    char *state = strrchr(gpu.name, ' ');
    if (state)
        *state = '\0';
    char *cut = strstr(gpu.name, "...");
    if (cut)
        *cut = '\0';
    copy_until(gpu.name, sizeof gpu.name, gpu.name, "");
    add_gpu(log, gpu, SOURCE_TOOL, label);
}

/* collect_env and nvidia-smi -L: "GPU 0: NVIDIA A100-SXM4-80GB"; "...configuration: AMD Instinct
 * MI210 (gfx90a)" */
static void read_listed_gpu(Log *log, const Line *line)
{
    Gpu gpu = {0};
    char label[16] = "0";
    const char *at = line->text + line->at + strlen("gpu ");
    const bool numbered = isdigit((unsigned char)*at);
    if (numbered)
        copy_until(label, sizeof label, at, ":");
    if (numbered ? string_number(&at) < 0 || *at != ':'
                 : !(at = line_has(line, "models and") ? strchr(at, ':') : NULL))
        return;
    if (string_starts(at, ": GPU "))
        at = strchrnul(at + 1, ':');
    copy_until(gpu.name, sizeof gpu.name, at + (*at != '\0'), "(,");
    read_target(find_gfx(line), &gpu);
    if (strcasestr(gpu.name, "nvidia") || strcasestr(gpu.name, "tesla") ||
        strcasestr(gpu.name, "rtx") || strcasestr(gpu.name, "amd") ||
        strcasestr(gpu.name, "geforce") || strcasestr(gpu.name, "radeon") ||
        strcasestr(gpu.name, "quadro") || !numbered)
        add_gpu(log, gpu, SOURCE_TOOL, label);
}

/* "NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible ..."
 * "Found GPU0 NVIDIA GB10 which is of cuda capability 12.1." */
static void read_torch_gpu(Log *log, const Line *line)
{
    Gpu gpu = {0};
    const char *end = line->text + line->at;
    const char *start = end;
    while (start > line->text && start[-1] != ':')
        start--;
    const char *found = line_after(line, "found gpu");
    start = found && found < end ? found + strspn(found, "0123456789") : start;
    copy_until(gpu.name, smaller(sizeof gpu.name, (size_t)(end - start) + 1), start, "");
    char *tail = strstr(gpu.name, " wh");
    tail = tail ? tail : strstr(gpu.name, " wit");
    if (tail)
        *tail = '\0';
    const char *capability = line_after(line, "capability (cc) ");
    read_target(capability ? capability : line_after(line, "capability "), &gpu);
    add_gpu(log, gpu, SOURCE_OTHER, "");
}

/* rocminfo: "Name: gfx1030", then "Marketing Name: AMD Radeon RX 6800" */
static void read_agent_name(Log *log, const Line *line)
{
    Gpu gpu = {0};
    const char *value = line_after(line, "name:");
    if (line_has(line, "marketing name:")) {
        copy_until(gpu.name, sizeof gpu.name, value, "");
        STRING_SET(gpu.target, log->agent);
        if (log->agent[0] || !strstr(gpu.name, "Ryzen"))
            add_gpu(log, gpu, SOURCE_TOOL, "");
    } else if (line->at == 0 && string_starts(value + strspn(value, " "), "gfx")) {
        read_target(value, &gpu);
    }
    STRING_SET(log->agent, gpu.name[0] ? "" : gpu.target);
}

static void read_gfx(Log *log, const Line *line)
{
    Gpu gpu = {0};
    const Line rest = {line->text + line->at, line->lower + line->at, 0};
    read_target(find_gfx(&rest), &gpu);
    add_gpu(log, gpu, SOURCE_OTHER, "");
}

/* ComfyUI: "Device: cuda:0 NVIDIA GeForce RTX 3060 : cudaMallocAsync" */
static void read_comfy_device(Log *log, const Line *line)
{
    Gpu gpu = {0};
    const char *at = line_after(line, "device: cuda:");
    if (string_number(&at) >= 0)
        copy_until(gpu.name, sizeof gpu.name, at, ":");
    add_gpu(log, gpu, SOURCE_OTHER, "");
}

const FactRow gpu_rows[] = {
    {"device *: *, compute capability", read_ggml_device},
    {"device *: *, gfx", read_ggml_device},
    {"inference compute", read_inference_compute},
    {"amdgpu*supported", read_ollama_gpu},
    {"no rocblas support for gfx", read_ollama_gpu},
    {"driver too old*device=", read_ollama_gpu},
    {"skipping cuda device", read_ollama_gpu},
    {"00000000:*|", read_smi_row},
    {"gpu *: ", read_listed_gpu},
    {" with cuda capability sm_", read_torch_gpu},
    {" which is of*capability", read_torch_gpu},
    {"name: ", read_agent_name},
    {"for gpu arch*gfx", read_gfx},
    {"amd arch: gfx", read_gfx},
    {"gcnarchname*gfx", read_gfx},
    {"device: cuda:", read_comfy_device},
};
const size_t gpu_row_count = COUNT(gpu_rows);
