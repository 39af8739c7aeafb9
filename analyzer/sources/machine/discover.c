#include "analyzer/sources/machine/discover.h"

#include "analyzer/sources/machine/loader.h"
#include "core/file.h"
#include "core/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char *find_command(const char *name)
{
    const char *at = getenv("PATH");
    for (; !strchr(name, '/') && !file_exists(name) && at && *(at += strspn(at, ":"));
         at += strcspn(at, ":")) {
        char *path = string_new("%.*s/%s", (int)strcspn(at, ":"), at, name);
        if (access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return string_new("%s", name);
}

/* Each file is read once, however it is reached. */
static void add(Survey *survey, Words *seen, const char *path)
{
    char *real = realpath(path, NULL);
    const size_t before = seen->count;
    if (real)
        words_add(seen, real);
    if (seen->count > before)
        survey_path(survey, real);
    free(real);
}

/* Adds `suffix` under each entry of folder/relative whose name starts with `prefix`. */
static void add_matching(Survey *survey, Words *seen, const char *folder, const char *relative,
                         const char *prefix, const char *suffix)
{
    char *parent = string_new("%s%s", folder, relative);
    Folder list;
    folder_list(parent, &list);
    for (size_t i = 0; i < list.count; i++) {
        const char *name = list.entries[i]->d_name;
        char *path = string_new("%s/%s%s", parent, name, suffix);
        if (string_starts(name, prefix) && !string_ends(name, ".a"))
            add(survey, seen, path);
        free(path);
    }
    folder_free(&list);
    free(parent);
}

/* The interpreter of a script: "#!/venv/bin/python" or "#!/usr/bin/env python3". Else NULL. */
static char *interpreter_of(const char *path)
{
    char line[256];
    if (!file_read_line(path, line, sizeof line) || !string_starts(line, "#!"))
        return NULL;
    char *rest = NULL;
    const char *word = strtok_r(line + 2, " \t\r", &rest);
    if (word && string_equal(path_name(word), "env"))
        word = strtok_r(NULL, " \t\r", &rest);
    return find_command(word ? word : "sh");
}

static char *folder_of(const char *path)
{
    return path_name(path) == path ? string_new("./")
                                   : string_new("%.*s", (int)(path_name(path) - path), path);
}

static void add_executable(Survey *survey, Words *seen, const char *path)
{
    char *real = realpath(path, NULL);
    char *folder = folder_of(real ? real : path);
    add(survey, seen, path);
    Dependencies dependencies = loader_resolve(path, "", "");
    EACH (library, dependencies.found.items, dependencies.found.count)
        add(survey, seen, *library);
    bool uses_ggml =
        string_starts(path_name(path), "llama") || string_starts(path_name(path), "whisper");
    EACH (library, dependencies.found.items, dependencies.found.count)
        uses_ggml |= string_starts(path_name(*library), "libggml");
    dependencies_free(&dependencies);

    if (string_starts(path_name(path), "ollama")) {
        add_matching(survey, seen, folder, "../lib", "ollama", "");
        add_matching(survey, seen, folder, "lib", "ollama", "");
        add_matching(survey, seen, folder, "build/lib", "ollama", "");
    } else if (uses_ggml) {
        add_matching(survey, seen, folder, ".", "libggml-", "");
        add_matching(survey, seen, folder, "../lib", "libggml-", "");
    }
    free(folder);
    free(real);
}

void discover_program(Survey *survey, const char *name)
{
    Words seen = {0};
    char *path = find_command(name);
    char *interpreter = string_starts(path_name(path), "python") ? NULL : interpreter_of(path);
    const char *program = interpreter ? interpreter : path;
    struct stat status;
    survey->skip_archives = true;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        survey_path(survey, path);
    } else if (string_starts(path_name(program), "python")) {
        /* By its own path: in a virtual environment it is a link that leads out. */
        char *folder = folder_of(program);
        add_matching(survey, &seen, folder, "../lib", "python", "/site-packages");
        add_matching(survey, &seen, folder, "../local/lib", "python", "/dist-packages");
        add_matching(survey, &seen, folder, "../lib", "libtorch", "");
        free(folder);
    } else if (!interpreter) {
        add_executable(survey, &seen, path);
    }
    words_free(&seen);
    free(interpreter);
    free(path);
}
