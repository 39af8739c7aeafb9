#include "guard/demand.h"

#include "core/file.h"
#include "core/hash.h"
#include "core/settings.h"
#include "guard/failures.h"
#include "guard/process.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A folder may hold no more than a link to the file, as in Nix and conda. */
static bool holds(const char *declared, const char *path)
{
    Text link = {0};
    text_add(&link, "%s/%s", declared, path_name(path));
    char *real = realpath(declared, NULL);
    char *linked = realpath(text_string(&link), NULL);
    const bool held = (real && path_is_under(path, real)) || string_equal(linked, path);
    free(real);
    free(linked);
    text_free(&link);
    return held;
}

static void read_declared(Demand *demand, ApiId api, const Program *program)
{
    const Text *kernels = &program->kernels.library;
    Text path = {0};
    for (const char *cursor = NULL; settings_next_code(&cursor, &path);) {
        EACH (library, program->libraries, program->count)
            if (library_has_own_code(library, api))
                demand->declared[PART_CODE] |= holds(text_string(&path), library->path);
        if (kernels->length)
            demand->declared[PART_KERNELS] |= holds(text_string(&path), kernels->data);
    }
}

/* What is read from a pipe would be lost to the program. */
static bool read_plain_file(const char *path, size_t limit, Text *into)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size <= limit &&
           file_read(path, limit, into);
}

/* Unlike an inode, these outlast a restart of the machine or of a container. */
static uint64_t hash_version(uint64_t hash, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    hash = hash_number(hash_string(hash, path), (uint64_t)status.st_size);
    return hash_number(hash_number(hash, (uint64_t)status.st_mtim.tv_sec),
                       (uint64_t)status.st_mtim.tv_nsec);
}

/* Sums serve where the order means nothing. */
static uint64_t hash_command(const Invocation *invocation, ApiId api, const Program *program)
{
    uint64_t hash = hash_version(hash_number(HASH_START, api), invocation->executable);
    for (char *const *argument = invocation->arguments; *argument; argument++)
        hash = hash_string(hash, *argument);
    uint64_t sum = 0;
    for (char *const *variable = invocation->variables; variable && *variable; variable++)
        if (variable_is_gpu_setting(*variable))
            sum += hash_string(HASH_START, *variable);
    EACH (library, program->libraries, program->count)
        if (library_has_own_code(library, api))
            sum += hash_version(HASH_START, library->path);
    hash = hash_version(hash_number(hash, sum), text_string(&program->kernels.library));
    return hash_string(hash, text_string(&program->kernels.targets));
}

void demand_read(Demand *demand, ApiId api, const Program *program, const char *driver_path,
                 const Driver *driver)
{
    Text executable = {0};
    CommandLine line;
    read_declared(demand, api, program);
    process_executable(getpid(), &executable);
    if (process_command_line(&line)) {
        const Invocation invocation = {.executable = text_string(&executable),
                                       .arguments = line.words + 1,
                                       .variables = environ,
                                       .parent = process_parent_profile(),
                                       .read = read_plain_file};
        demand->stance = profile_stance(&invocation);
        uint64_t command = hash_command(&invocation, api, program);
        command = hash_string(command, path_name(line.words[0]));
        command = hash_number(hash_version(command, driver_path), (uint64_t)driver->level);
        failure_recall(command, &demand->failure);
    }
    command_line_free(&line);
    text_free(&executable);
}
