/* JUnit XML, for CI systems. */
#include "analyzer/render/format.h"
#include "analyzer/render/markup.h"

#include <stdlib.h>

/* `element` is "failure", "error" or "skipped", or NULL for a case that passed. Frees the texts. */
static void print_case(FILE *out, const char *group, char *name, const char *element, char *message)
{
    fprintf(out, "    <testcase classname=\"gpuguard.%s\" name=\"", group);
    print_markup_text(out, name);
    fputs("\">", out);
    fprintf(out, element ? "<%s message=\"" : "<%s>", element ? element : "system-out");
    print_markup_text(out, message);
    fputs(element ? "\"/></testcase>\n" : "</system-out></testcase>\n", out);
    free(name);
    free(message);
}

static bool is_skipped(const Cell *cell)
{
    return !cell->fails && cell->verdict == VERDICT_INCOMPATIBLE;
}

static void print_gate(const Gate *gate, FILE *out)
{
    size_t failures = gate->loss_count;
    size_t skipped = 0;
    size_t errors = 0;
    EACH (cell, gate->cells, gate->cell_count) {
        failures += cell->fails;
        skipped += is_skipped(cell);
    }
    EACH (file, gate->survey->files, gate->survey->count)
        errors += file->code.damage[0] != '\0';
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"gpuguard check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\">\n",
            gate->cell_count + gate->loss_count + errors, failures, errors, skipped);
    EACH (cell, gate->cells, gate->cell_count) {
        char *gpu = cell_gpu_label(&cell->gpu);
        char *driver = driver_label(cell->gpu.api, &cell->driver);
        char *remark = cell_remark(gate, cell);
        print_case(out, "check", string_new("%s, driver %s", gpu, driver),
                   cell->fails        ? "failure"
                   : is_skipped(cell) ? "skipped"
                                      : NULL,
                   string_new("%s%s%s", verdict_names[cell->verdict], *remark ? ": " : "", remark));
        free(gpu);
        free(driver);
        free(remark);
    }
    EACH (loss, gate->losses, gate->loss_count)
        print_case(out, "baseline", cell_gpu_label(&loss->gpu), "failure",
                   string_new("lost on %s: %s", loss->drivers, loss->reason));
    EACH (file, gate->survey->files, gate->survey->count)
        if (file->code.damage[0])
            print_case(out, "files", string_new("%s", file->path), "error",
                       string_new("%s (at offset %llu)", file->code.damage,
                                  (unsigned long long)file->code.damage_offset));
    fputs("  </testsuite>\n</testsuites>\n", out);
}

const Format format_junit = {.name = "junit", .gate = print_gate};
