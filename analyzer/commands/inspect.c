#include "analyzer/base/message.h"
#include "analyzer/commands/commands.h"
#include "analyzer/sources/survey/survey.h"

#include <stdlib.h>

static void print_code(const char *title, const Code *code)
{
    size_t count = 0;
    Image *totals = code_totals(code, &count);
    if (count && title)
        printf("  %s:\n", title);
    EACH (image, totals, count) {
        print_inert(stdout, "  %s%-7s %-24s %-7s %6u", title ? "  " : "", kind_names[image->kind],
                    image->target, compression_names[image->compression], image->count);
        if (image->kind == KIND_PTX)
            printf("  PTX %d.%d", LEVEL_PARTS(image->version));
        putchar('\n');
    }
    free(totals);
}

static void print_text(const Survey *survey)
{
    bool any = false;
    EACH (file, survey->files, survey->count) {
        if (!file->code.count && !file->prelink.count && !file->elsewhere.count)
            continue;
        print_inert(stdout, "%s%s", file->path,
                    file->code.damage[0] ? " (damaged; this much can be read)" : "");
        putchar('\n');
        print_code(NULL, &file->code);
        if (file->code.count && !code_containers(&file->code, API_CUDA) &&
            !code_containers(&file->code, API_HIP))
            puts("  (no kernels)");
        print_code("pre-link code, which is not loaded", &file->prelink);
        print_code("containers among the data, which the runtime does not register",
                   &file->elsewhere);
        any = true;
    }
    if (!any && !survey->failed)
        puts("No GPU code.");
}

static int inspect(const Arguments *arguments)
{
    Survey survey = {.unregistered = true};
    if (!arguments->operands.count)
        return (int)complain("inspect needs a file or folder; see: gpuguard inspect --help");
    EACH (path, arguments->operands.items, arguments->operands.count)
        survey_path(&survey, *path);
    if (arguments->format == FORMAT_JSON) {
        json_t *document = survey_json(&survey);
        json_print(document, stdout);
        json_decref(document);
    } else {
        print_text(&survey);
    }
    survey_free(&survey);
    return survey.failed ? STATUS_BAD_INPUT : STATUS_OK;
}

const Command command_inspect = {
    .name = "inspect",
    .run = inspect,
    .formats = BIT(FORMAT_TEXT) | BIT(FORMAT_JSON),
    .usage = "PATH...",
    .summary = "list the GPU code inside files, folders and archives",
    .details =
        "Lists the GPU code in programs, libraries, objects, fatbins, cubins, PTX and AMD "
        "bundles,\n"
        "and in folders, wheels, tarballs and .conda files: kind, target, compression and count.\n"
        "Exits 2 when a file is damaged, after listing the rest.",
    .examples = "  gpuguard inspect /usr/local/lib/ollama\n"
                "  gpuguard inspect --format json torch-2.8.0-cp312-linux_x86_64.whl\n",
};
