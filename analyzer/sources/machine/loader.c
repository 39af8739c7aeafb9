#include "analyzer/sources/machine/loader.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

const char *loader_path(void)
{
    Dl_info info = {0};
    dladdr((const void *)getauxval(AT_BASE), &info);
    return info.dli_fname;
}

static void add_real_path(Words *words, const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        words_add(words, real);
    free(real);
}

/* "\tlibm.so.6 => /lib/libm.so.6 (0x7f...)", "\tlibcuda.so.1 => not found", or a message */
static void read_line(char *line, Dependencies *dependencies)
{
    line[strcspn(line, "\n")] = '\0';
    char *arrow = strstr(line, " => ");
    char *address = strrchr(line, '(');
    if (line[0] != '\t') {
        if (strstr(line, ": version `"))
            words_add(&dependencies->complaints, line);
    } else if (arrow && string_equal(arrow, " => not found")) {
        *arrow = '\0';
        words_add(&dependencies->missing, line + 1);
    } else if (address) {
        address[-1] = '\0';
        add_real_path(&dependencies->found, arrow ? arrow + strlen(" => ") : line + 1);
    }
}

static Dependencies trace_objects(const char *path, char *search, char *preload)
{
    Dependencies dependencies = {0};
    char trace[] = "LD_TRACE_LOADED_OBJECTS=1";
    char *const envp[] = {trace, search, preload, NULL};
    char *const argv[] = {(char *)loader_path(), realpath(path, NULL), NULL};
    int ends[2];
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    if (argv[0] && argv[1] && pipe2(ends, O_CLOEXEC) == 0) {
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
        const bool started = posix_spawn(&child, argv[0], &actions, NULL, argv, envp) == 0;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        FILE *output = must(fdopen(ends[0], "r"));
        char *line = NULL;
        for (size_t size = 0; getline(&line, &size, output) > 0;)
            read_line(line, &dependencies);
        free(line);
        fclose(output);
        if (started)
            waitpid(child, NULL, 0);
    }
    free(argv[1]);
    free(search);
    free(preload);
    return dependencies;
}

static const char *inherited(const char *variable)
{
    const char *value = getenv(variable);
    return value ? value : "";
}

/* An empty part would stand for the working directory. */
static char *search_path(const char *first, const char *last)
{
    Text path = {0};
    const char *const parts[] = {first, inherited("LD_LIBRARY_PATH"), last};
    EACH (part, parts, COUNT(parts))
        if (**part) {
            text_separate(&path, ":");
            text_add(&path, "%s", *part);
        }
    char *assignment = string_new("LD_LIBRARY_PATH=%s", text_string(&path));
    text_free(&path);
    return assignment;
}

Dependencies loader_resolve(const char *path, const char *first, const char *last)
{
    return trace_objects(path, search_path(first, last),
                         string_new("LD_PRELOAD=%s", inherited("LD_PRELOAD")));
}

char *loader_find(const char *soname)
{
    Dependencies dependencies =
        trace_objects("/proc/self/exe", search_path("", ""), string_new("LD_PRELOAD=%s", soname));
    char *found = NULL;
    EACH (path, dependencies.found.items, dependencies.found.count)
        if (!found && strncmp(path_name(*path), soname, strcspn(soname, ".") + 1) == 0)
            found = string_new("%s", *path);
    dependencies_free(&dependencies);
    return found;
}

void dependencies_free(Dependencies *dependencies)
{
    words_free(&dependencies->found);
    words_free(&dependencies->missing);
    words_free(&dependencies->complaints);
}
