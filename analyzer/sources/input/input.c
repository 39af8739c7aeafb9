#include "analyzer/sources/input/input.h"

#include "analyzer/base/message.h"
#include "analyzer/engine/log_reader.h"
#include "analyzer/sources/input/report.h"
#include "analyzer/sources/input/runs.h"
#include "analyzer/sources/input/trace.h"
#include "core/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { DEPTH_MAX = 16 };

typedef struct {
    const Sink *sink;
    Status status;
    size_t files, events;
} Walk;

/* As the shim names them. Such a file is a trace even when nothing of it is left. */
static bool is_named_as_trace(const char *path)
{
    const char *name = path_name(path);
    return string_equal(name + strspn(name, "0123456789-"), ".jsonl");
}

/* Why the start of a file shows that it is no text to read, or NULL. */
static const char *refusal(const Lines *lines)
{
    static const struct {
        const char *magic, *why;
    } kinds[] = {
        {"\xFF\xFE", "is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8"},
        {"\xFE\xFF", "is UTF-16 text; convert it with: iconv -f UTF-16 -t UTF-8"},
        {"\x1F\x8B", "is compressed with gzip; unpack it first"},
        {"\x28\xB5\x2F\xFD", "is compressed with zstd; unpack it first"},
        {"\xFD\x37zXZ", "is compressed with xz; unpack it first"},
        {"PK\x03\x04", "is a zip archive; unpack it first"},
        {"\177ELF", "is a program or library; to see what it needs, use: gpuguard check"},
        {"\x89PNG", "is a picture; gpuguard needs the text itself"},
        {"\xFF\xD8\xFF", "is a picture; gpuguard needs the text itself"},
    };
    EACH (kind, kinds, COUNT(kinds))
        if (string_starts(lines->buffer, kind->magic))
            return kind->why;
    if (memchr(lines->buffer, 0, smaller(lines->end, 128)))
        return "is binary data or UTF-16; gpuguard reads UTF-8 text";
    return NULL;
}

/* Returns the number of lines. */
static size_t read_log(Lines *lines, const Sink *sink)
{
    LogReader reader = log_reader_open();
    lines->in_pieces = true;
    while (lines_next(lines))
        log_reader_add(&reader, lines->line, lines->length);
    log_reader_finish(&reader, sink);
    return (size_t)lines->number;
}

Status input_read_stream(FILE *file, const char *name, const Sink *sink, size_t *events)
{
    Lines lines = lines_open(file);
    const char *why = ferror(file) ? NULL : refusal(&lines);
    Status status = STATUS_OK;
    if (why)
        status = complain("%s %s", name, why);
    else if (report_recognise(lines.buffer))
        status = report_read(&lines, name, sink, events);
    else if (is_named_as_trace(name) || trace_recognise(lines.buffer))
        status = trace_read(&lines, name, sink, events);
    else if (trace_is_reformatted(lines.buffer))
        status = complain(
            "%s is a trace that has been reformatted; restore one event a line with: jq -c .",
            name);
    else if (!ferror(file))
        *events += read_log(&lines, sink);
    if (ferror(file))
        status = complain("%s: %s", name, strerror(errno));
    lines_close(&lines);
    return status;
}

static void read_file(Walk *walk, const char *path)
{
    FILE *file = string_equal(path, "-") ? stdin : fopen(path, "re");
    walk->files++;
    if (!file) {
        walk->status = complain("%s: %s", path, strerror(errno));
        return;
    }
    if (input_read_stream(file, file == stdin ? "standard input" : path, walk->sink,
                          &walk->events) != STATUS_OK)
        walk->status = STATUS_BAD_INPUT;
    if (file != stdin)
        fclose(file);
}

static bool is_input(const char *name)
{
    return string_ends(name, ".jsonl") || string_ends(name, ".json") || string_ends(name, ".log") ||
           string_ends(name, ".txt");
}

/* The traces directly in one folder are one run. */
static void read_folder(Walk *walk, const char *path, int depth)
{
    Folder folder;
    if (depth > DEPTH_MAX || !folder_list(path, &folder)) {
        walk->status = complain(
            "%s: %s", path, depth > DEPTH_MAX ? "folders nest more than 16 deep" : strerror(errno));
        return;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < folder.count; i++) {
            const char *name = folder.entries[i]->d_name;
            char *child = string_new("%s%s%s", path, string_ends(path, "/") ? "" : "/", name);
            struct stat status = {0};
            if (name[0] != '.')
                (pass == 0 ? stat : lstat)(child, &status);
            if (pass == 0 && S_ISREG(status.st_mode) && is_input(name))
                read_file(walk, child);
            else if (pass == 1 && S_ISDIR(status.st_mode))
                read_folder(walk, child, depth + 1);
            free(child);
        }
        walk->sink->run_end(walk->sink->context);
    }
    folder_free(&folder);
}

static void read_path(Walk *walk, const char *path)
{
    const Walk before = *walk;
    struct stat status;
    walk->status = STATUS_OK;
    if (!string_equal(path, "-") && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        walk->sink->run_end(walk->sink->context);
        read_folder(walk, path, 0);
    } else {
        read_file(walk, path);
    }
    if (walk->status == STATUS_OK && walk->events == before.events)
        walk->status = complain("%s: %s", path,
                                walk->files == before.files
                                    ? "no traces in this folder"
                                    : "it is empty, or not one event can be read from it");
    if (before.status != STATUS_OK)
        walk->status = before.status;
}

Status input_read(char *const *paths, size_t count, const Sink *sink)
{
    Walk walk = {.sink = sink};
    for (size_t i = 0; i < count; i++)
        read_path(&walk, paths[i]);
    char *latest = count ? NULL : runs_latest();
    if (latest)
        read_path(&walk, latest);
    else if (!count)
        walk.status = STATUS_BAD_INPUT;
    free(latest);
    sink->run_end(sink->context);
    return walk.status;
}
