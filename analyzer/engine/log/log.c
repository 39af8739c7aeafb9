/* Finds the tables' patterns in one pass over each line, and sends what they gave as events. */
#include "analyzer/engine/log/log.h"

#include "core/cuda/types.h"
#include "core/errors.h"
#include "core/hip/tables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 16, BUCKET_BITS = 14, PATTERN_MAX = 1024 };

typedef struct {
    char *text;            /* with each * replaced by NUL */
    size_t pieces, length; /* the length is the first piece's */
    uint32_t start;        /* its first four characters */
    uint16_t next;         /* in the same bucket; 0 ends the chain */
    int64_t tried;         /* the last line in which its first piece was found */
    const FactRow *fact;
    const SignRow *sign;
    size_t error;
    bool by_name;
} Pattern;

typedef struct {
    uint16_t buckets[1 << BUCKET_BITS];
    Pattern patterns[PATTERN_MAX];
    uint16_t count;
    char lower[LINE_MAX_BYTES + BLOCK];
} Index;

static uint32_t four_at(const char *text)
{
    uint32_t value = 0;
    memcpy(&value, text, sizeof value);
    return value;
}

static size_t bucket_of(uint32_t four)
{
    return four * 2654435761U >> (32 - BUCKET_BITS);
}

static void index_add(Index *index, const char *text, Pattern pattern)
{
    pattern.text = must(strdup(text));
    pattern.pieces = 1;
    for (char *at = pattern.text; *at; at++) {
        pattern.pieces += *at == '*';
        *at = (char)(*at == '*' ? '\0' : tolower((unsigned char)*at));
    }
    pattern.length = strlen(pattern.text);
    if (pattern.length < sizeof pattern.start || index->count + 1 == PATTERN_MAX)
        abort();
    pattern.start = four_at(pattern.text);
    uint16_t *bucket = &index->buckets[bucket_of(pattern.start)];
    pattern.next = *bucket;
    index->patterns[ *bucket = ++index->count] = pattern;
}

static Index *index_build(void)
{
    Index *index = must(calloc(1, sizeof *index));
    EACH (row, gpu_rows, gpu_row_count)
        index_add(index, row->pattern, (Pattern){.fact = row});
    EACH (row, fact_rows, fact_row_count)
        index_add(index, row->pattern, (Pattern){.fact = row});
    EACH (row, error_rows, error_row_count)
        index_add(index, row->pattern, (Pattern){.fact = row});
    EACH (row, sign_rows, sign_row_count)
        index_add(index, row->pattern, (Pattern){.sign = row});
    for (size_t i = 0; i < gpu_error_count; i++) {
        char message[128];
        STRING_SET(message, gpu_errors[i].message);
        message[strcspn(message, ".")] = '\0';
        index_add(index, message, (Pattern){.error = i});
        index_add(index, gpu_errors[i].name, (Pattern){.error = i, .by_name = true});
        if (gpu_errors[i].driver_name[0])
            index_add(index, gpu_errors[i].driver_name, (Pattern){.error = i, .by_name = true});
    }
    return index;
}

static bool matches(Pattern *pattern, const char *at, size_t left, int64_t line)
{
    const size_t last = pattern->length - 1; /* many patterns start alike, and few end alike */
    if (last >= left || at[last] != pattern->text[last] || pattern->tried == line ||
        memcmp(at, pattern->text, last) != 0)
        return false;
    pattern->tried = line;
    const char *piece = pattern->text;
    for (size_t i = 1; at && i < pattern->pieces; i++) {
        at += strlen(piece);
        piece += strlen(piece) + 1;
        at = strstr(at, piece);
    }
    return at != NULL;
}

/* In blocks of a fixed size, which the compiler turns into vector code. */
static void copy_lower(char *restrict to, const char *restrict from, size_t size)
{
    memcpy(to, from, size);
    for (size_t at = 0; at < size; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            to[at + i] = (char)(to[at + i] | ((unsigned char)(to[at + i] - 'A') < 26 ? 0x20 : 0));
}

static void read_line(Index *index, Log *log, char *raw, int64_t number)
{
    Line line = {.text = line_clean(raw), .lower = index->lower};
    const size_t length = strlen(line.text);
    copy_lower(index->lower, line.text, length + 1);
    for (size_t at = 0; at + sizeof(uint32_t) <= length; at++) {
        const uint32_t four = four_at(index->lower + at);
        for (uint16_t i = index->buckets[bucket_of(four)]; i; i = index->patterns[i].next) {
            Pattern *pattern = &index->patterns[i];
            if (pattern->start != four || !matches(pattern, line.lower + at, length - at, number))
                continue;
            line.at = at;
            if (pattern->fact)
                pattern->fact->read(log, &line);
            else if (pattern->sign)
                log_remark(log, &line,
                           (Remark){.cause = pattern->sign->cause,
                                    .confidence = pattern->sign->confidence,
                                    .at_start_up = pattern->sign->at_start_up,
                                    .skipped = pattern->sign->skipped});
            else
                log_named_error(log, &line, pattern->error, pattern->by_name);
        }
    }
}

void log_remark(Log *log, const Line *line, Remark remark)
{
    Remark *place = NULL;
    EACH (known, log->remarks, log->remark_count)
        if (string_equal(known->cause, remark.cause) && known->number == remark.number) {
            if (known->confidence <= remark.confidence && (known->api >= 0 || remark.api < 0))
                return;
            place = known;
        }
    if (!place && log->remark_count < REMARK_MAX)
        place = &log->remarks[log->remark_count++];
    if (!place)
        return;
    /* ollama's time, level and source say nothing. Of a long line, the part that matched is quoted.
     */
    const char *message = line_after(line, " msg=");
    const char *start =
        message && message <= line->text + line->at ? message - strlen("msg=") : line->text;
    if (line->text + line->at > start + sizeof remark.quote / 2 &&
        strnlen(start, sizeof remark.quote) == sizeof remark.quote)
        start = line->text + line->at - sizeof remark.quote / 4;
    copy_until(remark.quote, sizeof remark.quote, start, "");
    *place = remark;
}

void log_success(Log *log)
{
    size_t kept = 0;
    EACH (remark, log->remarks, log->remark_count)
        if (!remark->at_start_up)
            log->remarks[kept++] = *remark;
    log->remark_count = kept;
    log->gpu_worked = true;
}

/* A runtime prints the target that a GPU poses as, and sysfs or the product's name the real one. */
static void apply_override(const Log *log, Gpu *gpu)
{
    const char *value = field_string(log->variables, "HSA_OVERRIDE_GFX_VERSION");
    GfxTarget posed;
    GfxTarget logged;
    if (gpu->api != API_HIP || !gfx_of_override(value, &posed) || !gfx_parse(gpu->target, &logged))
        return;
    const char *real = string_equal(logged.name, posed.name) ? gpu->real_target : logged.name;
    string_copy(gpu->real_target, sizeof gpu->real_target,
                string_equal(real, posed.name) ? "" : real);
    STRING_SET(gpu->target, posed.name);
}

static void send_gpus(const Log *log, const Sink *sink)
{
    int counts[API_COUNT] = {0};
    EACH (logged, log->gpus, log->gpu_count) {
        Gpu gpu = logged->gpu;
        if (!*field_string(log->variables, "HSA_OVERRIDE_GFX_VERSION") || gpu.api != API_HIP)
            gpu.real_target[0] = '\0';
        apply_override(log, &gpu);
        sink_send(sink,
                  json_pack("{ss ss si so so so sI}", "event", "gpu", "vendor", api_keys[gpu.api],
                            "index", counts[gpu.api]++, "name", json_text(gpu.name), "target",
                            json_text(gpu.target), "real_target", json_text(gpu.real_target),
                            "memory_total", (json_int_t)gpu.memory_total));
    }
}

/* ggml's list does not say which targets are PTX, so each may be; and it may be that of a backend
 * that was passed over, so it counts only beside an error. */
static void send_code(const Log *log, const Sink *sink)
{
    const bool is_ggml = string_equal(log->built, "ggml");
    if (!log->targets.length || (is_ggml && !log->failed))
        return;
    json_t *images = json_array();
    char target[TARGET_MAX] = "";
    for (const char *at = log->targets.data; *(at += strspn(at, " ")); at += strcspn(at, " ")) {
        copy_until(target, sizeof target, at, " ");
        const char *kind = string_starts(target, "gfx")        ? "amdgpu"
                           : string_starts(target, "compute_") ? "ptx"
                                                               : "cubin";
        json_array_append_new(images, json_pack("{ss so ss si}", "kind", kind, "target",
                                                string_starts(target, "compute_")
                                                    ? json_sprintf("sm%s", strchr(target, '_'))
                                                    : json_text(target),
                                                "compression", "none", "count", 1));
    }
    sink_send(sink, json_pack("{ss ss sb s[{ss si so}]}", "event", "library", "path", log->built,
                              "own", true, "sets", "vendor",
                              api_keys[string_starts(target, "gfx") ? API_HIP : API_CUDA],
                              "containers", 1, "images", images));
}

static void send_remarks(const Log *log, const Sink *sink)
{
    /* ggml and PyTorch say "CUDA error" on AMD cards too. */
    const ApiId usual = log->api_seen[API_HIP] && !log->api_seen[API_CUDA] ? API_HIP : API_CUDA;
    EACH (remark, log->remarks, log->remark_count)
        if (remark->cause)
            sink_send(sink,
                      json_pack("{ss sb ss ss so}", "event", "sign", "harmless",
                                remark->skipped && log->gpu_worked && !log->failed, "cause",
                                remark->cause, "confidence", confidence_names[remark->confidence],
                                "text", json_text(remark->quote)));
        else
            sink_send(sink, json_pack("{ss ss si so}", "event", "error", "vendor",
                                      api_keys[remark->api < 0 ? usual : (ApiId)remark->api],
                                      "number", remark->number, "text", json_text(remark->quote)));
}

static void send_log(const Log *log, const Sink *sink)
{
    sink_send(sink, json_pack("{ss si sO}", "event", "process", "format", TRACE_FORMAT, "env",
                              log->variables));
    sink_send(sink, json_pack("{ss so sb sb sb sb sb sb sb}", "event", "log", "ollama",
                              json_text(log->ollama), "new_ollama", log->new_ollama, "gpu_worked",
                              log->gpu_worked, "failed", log->failed, "wsl", log->wsl, "windows",
                              log->windows, "jetson", log->jetson, "container", log->container));
    for (ApiId api = 0; api < API_COUNT; api++)
        if (log->api_seen[api] || log->drivers[api].level)
            sink_send(sink, json_pack("{ss ss si so}", "event", "driver", "vendor", api_keys[api],
                                      "level", log->drivers[api].level, "version",
                                      json_text(log->drivers[api].version)));
    if (log->runtime_level)
        sink_send(sink,
                  json_pack("{ss si so}", "event", "runtime", "level", log->runtime_level,
                            "version", json_sprintf("%d.%d", LEVEL_PARTS(log->runtime_level))));
    if (log->rocblas.targets.length)
        sink_send(sink, json_pack("{ss so so}", "event", "rocblas", "folder",
                                  json_text(text_string(&log->rocblas.folder)), "targets",
                                  json_text(log->rocblas.targets.data)));
    send_gpus(log, sink);
    send_code(log, sink);
    send_remarks(log, sink);
}

size_t log_read(Lines *lines, const Sink *sink)
{
    static Index *index;
    static int64_t line_count;
    if (!index)
        index = index_build();
    Log *log = must(calloc(1, sizeof *log));
    log->variables = must(json_object());
    log->handed_variables = must(json_object());
    while (lines_next(lines))
        read_line(index, log, lines->line, ++line_count);
    /* A runner's variables matter once it has found no GPU. */
    EACH (remark, log->remarks, log->remark_count)
        if (remark->number == CU_NO_DEVICE)
            json_object_update_missing(log->variables, log->handed_variables);
    json_decref(log->handed_variables);
    sink->run_end(sink->context);
    send_log(log, sink);
    sink->run_end(sink->context);
    json_decref(log->variables);
    text_free(&log->targets);
    rocblas_free(&log->rocblas);
    free(log);
    return (size_t)lines->number;
}
