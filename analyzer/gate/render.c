/* The gate's result as text, Markdown, HTML and JSON. */
#include "analyzer/render/render.h"
#include "analyzer/base/message.h"
#include "analyzer/gate/gate.h"
#include "analyzer/render/page.h"
#include "analyzer/render/table.h"

#include <stdlib.h>

/* The number of cells from `first` on that are for the same GPU. */
static size_t row_length(const Gate *gate, const Cell *first)
{
    size_t length = 1;
    while (first + length < gate->cells + gate->cell_count &&
           string_equal(first[length].gpu.target, first->gpu.target) &&
           string_equal(first[length].gpu.name, first->gpu.name))
        length++;
    return length;
}

static char *oldest_label(const Cell *cell)
{
    if (cell->verdict == VERDICT_INCOMPATIBLE)
        return string_new("-");
    return driver_label(cell->gpu.api, &(Driver){.level = cell->oldest_level});
}

static void add_heading(Table *table, const Cell *first, size_t length)
{
    table_row(table);
    table_add(table, string_new("GPU"));
    EACH (cell, first, first->driver.level ? length : 0) {
        char *label = driver_label(cell->gpu.api, &cell->driver);
        table_add(table, string_new("%s%s", cell->gpu.api == API_CUDA ? "driver " : "", label));
        free(label);
    }
    if (!first->driver.level) {
        table_add(table, string_new("verdict"));
        table_add(table, string_new("oldest driver"));
    }
    table_add(table, string_new("why"));
}

/* Drivers that have the same remark share it. */
static char *row_remarks(const Gate *gate, const Cell *first, size_t length)
{
    Text all = {0};
    char *remark = cell_remark(gate, first);
    for (size_t at = 0, next = 0; remark; at = next) {
        Text drivers = {0};
        char *following = NULL;
        do {
            char *label = driver_label(first->gpu.api, &first[next].driver);
            text_separate(&drivers, ", ");
            text_add(&drivers, "%s", label);
            free(label);
            free(following);
            following = ++next < length ? cell_remark(gate, &first[next]) : NULL;
        } while (following && string_equal(following, remark));
        if (*remark) {
            text_separate(&all, ". ");
            text_add(&all, "%s%s%s", next - at < length ? drivers.data : "",
                     next - at < length ? ": " : "", remark);
        }
        text_free(&drivers);
        free(remark);
        remark = following;
    }
    char *result = string_new("%s", text_string(&all));
    text_free(&all);
    return result;
}

/* One table for each vendor, since their drivers differ. */
static void print_grid(const Gate *gate, Format format, FILE *out)
{
    for (ApiId api = 0; api < API_COUNT; api++) {
        Table table = {0};
        for (const Cell *first = gate->cells; first < gate->cells + gate->cell_count;
             first += row_length(gate, first)) {
            const size_t length = row_length(gate, first);
            if (first->gpu.api != api)
                continue;
            if (!table.count)
                add_heading(&table, first, length);
            table_row(&table);
            table_add(&table, cell_gpu_label(&first->gpu));
            EACH (cell, first, length)
                table_add(&table, string_new("%s", verdict_names[cell->verdict]));
            if (!first->driver.level)
                table_add(&table, oldest_label(first));
            table_add(&table, row_remarks(gate, first, length));
        }
        if (table.count) {
            table_print(&table, format, out);
            fputc('\n', out);
        }
    }
}

static void print_losses(const Gate *gate, Format format, FILE *out)
{
    Table table = {0};
    if (!gate->loss_count) {
        fputs(gate->has_baseline ? "Nothing was lost since the baseline.\n" : "", out);
        return;
    }
    table_row(&table);
    table_add(&table, string_new("Lost since the baseline"));
    table_add(&table, string_new("on"));
    table_add(&table, string_new("why"));
    EACH (loss, gate->losses, gate->loss_count) {
        table_row(&table);
        table_add(&table, cell_gpu_label(&loss->gpu));
        table_add(&table, string_new("%s", loss->drivers));
        table_add(&table, string_new("%s", loss->reason));
    }
    table_print(&table, format, out);
    fputc('\n', out);
}

static char *outcome(const Gate *gate)
{
    size_t failing = 0;
    EACH (cell, gate->cells, gate->cell_count)
        failing += cell->fails;
    if (gate->survey->failed)
        return string_new("Failed: a file could not be read.");
    if (gate->lacks_code)
        return string_new("Failed: a path holds no GPU code.");
    if (failing)
        return string_new("Failed: %zu of %zu.", failing, gate->cell_count);
    if (gate->loss_count)
        return string_new("Failed: %zu GPU%s lost support.", gate->loss_count,
                          gate->loss_count > 1 ? "s" : "");
    return string_new(gate->is_matrix && !gate->has_baseline
                          ? "To gate on GPUs and drivers, name them with --gpu and --driver."
                          : "Passed.");
}

static json_t *cell_json(const Cell *cell)
{
    char *driver = driver_label(cell->gpu.api, &cell->driver);
    char *oldest = oldest_label(cell);
    json_t *object = must(
        json_pack("{so so so ss so so sb}", "gpu",
                  json_text(cell->gpu.name[0] ? cell->gpu.name : cell->gpu.target), "target",
                  json_text(cell->gpu.target), "driver",
                  json_text(cell->driver.version[0] ? cell->driver.version : driver), "verdict",
                  verdict_names[cell->verdict], "reason", json_text(cell->reason), "backend",
                  cell->backend && cell->verdict != VERDICT_INCOMPATIBLE
                      ? json_text(backend_name(cell->backend))
                      : json_null(),
                  "fails", cell->fails));
    if (!cell->driver.level)
        json_object_set_new(object, "oldest_driver",
                            cell->verdict == VERDICT_INCOMPATIBLE ? json_null()
                                                                  : json_text(oldest));
    free(driver);
    free(oldest);
    return object;
}

static void print_json(const Gate *gate, FILE *out)
{
    json_t *verdicts = json_array();
    json_t *losses = json_array();
    EACH (cell, gate->cells, gate->cell_count)
        json_array_append_new(verdicts, cell_json(cell));
    EACH (loss, gate->losses, gate->loss_count)
        json_array_append_new(losses, json_pack("{so so so}", "gpu", json_text(loss->gpu.target),
                                                "drivers", json_text(loss->drivers), "reason",
                                                json_text(loss->reason)));
    json_t *document = must(json_pack("{so so so}", "verdicts", verdicts, "losses", losses,
                                      "findings", findings_json(&gate->findings)));
    json_t *files = survey_json(gate->survey);
    json_object_update(document, files);
    json_print(document, out);
    json_decref(files);
    json_decref(document);
}

static void print_libraries(const Gate *gate, FILE *out)
{
    Table table = {0};
    table_row(&table);
    table_add(&table, string_new("Library"));
    table_add(&table, string_new("Code"));
    EACH (file, gate->survey->files, gate->survey->count) {
        Text code = {0};
        if (!file->code.count && !file->code.damage[0])
            continue;
        code_describe(&file->code, &code);
        table_row(&table);
        table_add(&table, string_new("%s", path_tail(file->path)));
        table_add(&table, must(code.data));
    }
    table_print(&table, FORMAT_HTML, out);
}

/* Each library by itself, on each GPU under its last driver. */
static void print_library_grid(const Gate *gate, FILE *out)
{
    Table table = {0};
    table_row(&table);
    table_add(&table, string_new("GPU"));
    EACH (file, gate->survey->files, gate->survey->count)
        if (file->code.count)
            table_add(&table, string_new("%s", path_tail(file->path)));
    for (const Cell *first = gate->cells; first < gate->cells + gate->cell_count;
         first += row_length(gate, first)) {
        table_row(&table);
        table_add(&table, cell_gpu_label(&first->gpu));
        EACH (file, gate->survey->files, gate->survey->count) {
            const Verdict verdict =
                judge(&file->code, &first->gpu, &first[row_length(gate, first) - 1].driver).verdict;
            if (file->code.count)
                table_add(
                    &table,
                    string_new("%s", verdict == VERDICT_NO_CODE ? "" : verdict_names[verdict]));
        }
    }
    table_print(&table, FORMAT_HTML, out);
}

static void print_html(const Gate *gate, const char *verdict, FILE *out)
{
    page_begin(out, "gpuguard check", verdict);
    page_findings(&gate->findings, out);
    fputs("<h2>GPUs and drivers</h2>\n", out);
    print_grid(gate, FORMAT_HTML, out);
    print_losses(gate, FORMAT_HTML, out);
    fputs("<h2>GPUs and libraries</h2>\n", out);
    print_library_grid(gate, out);
    print_libraries(gate, out);
    page_end(out);
}

void gate_render(const Gate *gate, Format format, FILE *out)
{
    char *verdict = outcome(gate);
    if (format == FORMAT_JSON) {
        print_json(gate, out);
    } else if (format == FORMAT_JUNIT) {
        gate_render_junit(gate, out);
    } else if (format == FORMAT_SARIF) {
        gate_render_sarif(gate, out);
    } else if (format == FORMAT_HTML) {
        print_html(gate, verdict, out);
    } else {
        print_grid(gate, format, out);
        print_losses(gate, format, out);
        fprintf(out, "%s\n", verdict);
    }
    free(verdict);
}
