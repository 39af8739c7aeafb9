#include "analyzer/base/message.h"
#include "analyzer/commands/commands.h"
#include "analyzer/report/digest.h"
#include "analyzer/sources/input/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_an_input(const char *output, const Words *inputs)
{
    struct stat target;
    struct stat source;
    if (stat(output, &target) != 0)
        return false;
    EACH (input, inputs->items, inputs->count)
        if (stat(*input, &source) == 0 && source.st_dev == target.st_dev &&
            source.st_ino == target.st_ino)
            return true;
    return false;
}

/* An earlier file is replaced only by a whole one. A device or a link is written through. */
static Status save(const char *path, const char *content, size_t size)
{
    struct stat status;
    const bool replaces = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
    char *draft = replaces ? string_new("%s.%d", path, getpid()) : string_new("%s", path);
    FILE *file = fopen(draft, replaces ? "wxe" : "we");
    const bool written = file && fwrite(content, 1, size, file) == size;
    const bool saved =
        file && fclose(file) == 0 && written && (!replaces || rename(draft, path) == 0);
    if (!saved)
        complain("cannot write %s: %s", path, strerror(errno));
    if (!saved && file && replaces)
        unlink(draft);
    free(draft);
    return saved ? STATUS_OK : STATUS_BAD_INPUT;
}

static Status write_report(const Report *report, const Arguments *arguments)
{
    Diagnosis diagnosis = {0};
    const Sink sink = diagnosis_sink(&diagnosis);
    const char *path = argument(arguments, OPTION_OUTPUT);
    char *content = NULL;
    size_t size = 0;
    FILE *memory = must(open_memstream(&content, &size));
    const char *problem = report_is_too_heavy(report) ? REPORT_TOO_HEAVY : NULL;
    if (!problem) {
        report_send(report, &sink);
        arguments->format->report(report, &diagnosis, memory);
    }
    fclose(memory);

    Status status = STATUS_OK;
    if (problem || size > REPORT_MAX_BYTES)
        status = complain("cannot make a report: %s",
                          problem ? problem : "it would be over 8 MiB; name a single run");
    else if (!diagnosis.saw_gpu_facts)
        status = complain("there is nothing about GPUs in this input");
    else if (path && !string_equal(path, "-"))
        status = save(path, content, size);
    else
        fwrite(content, 1, size, stdout);
    if (status == STATUS_OK)
        status = diagnosis_status(&diagnosis);
    free(content);
    diagnosis_free(&diagnosis);
    return status;
}

static int report(const Arguments *arguments)
{
    const char *path = argument(arguments, OPTION_OUTPUT);
    if (path && is_an_input(path, &arguments->operands))
        return (int)complain("%s is the input, and would be overwritten", path);
    Digest digest = {0};
    const Sink sink = digest_sink(&digest);
    Status status = input_read(arguments->operands.items, arguments->operands.count, &sink);
    Report digested = digest_finish(&digest);
    if (status == STATUS_OK && !argument(arguments, OPTION_NO_REDACT))
        report_redact(&digested);
    if (status == STATUS_OK)
        status = write_report(&digested, arguments);
    report_free(&digested);
    return (int)status;
}

static bool has_format(const Format *format)
{
    return format->report != NULL;
}

const Command command_report = {
    .name = "report",
    .run = report,
    .options = BIT(OPTION_OUTPUT) | BIT(OPTION_NO_REDACT),
    .has_format = has_format,
    .usage = "[-o FILE] [INPUT]",
    .summary = "write one redacted file to attach to a bug report",
    .details =
        "Writes the machine, the code, the events that matter and the findings of a run as one\n"
        "JSON file, without user names, home paths, host names or GPU UUIDs. INPUT is as for\n"
        "diagnose, and so is the exit status: 1 means that the report holds an error finding.",
    .examples = "  gpuguard report -o gpuguard-report.json\n"
                "  gpuguard report --format markdown\n",
};
