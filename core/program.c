#include "core/program.h"

#include <stdlib.h>
#include <string.h>

/* Matched by the start of the name, since wheels add a hash. */
static const char *const vendor_libraries[] = {
    "libcublas",   "libcudnn",     "libcufft",     "libcurand", "libcusolver", "libcusparse",
    "libcutensor", "libcupti",     "libcufile",    "libcudart", "libcuda.",    "libcuda-",
    "libnccl",     "libnvshmem",   "libnpp",       "libnvjpeg", "libnvinfer",  "libnvonnxparser",
    "libnvidia-",  "libnvrtc",     "libnvJitLink", "libnvblas", "libnvcuvid",  "libnvoptix",
    "libamdhip64", "libamd_comgr", "libhsa-",      "libhsakmt", "libMIOpen",   "librccl",
    "libroc",      "libhip",
};

/* These begin like AMD's libraries, and are somebody's own code. */
static const char *const lookalikes[] = {"librocksdb", "librocket", "libhiphop", "libhippo"};

static const char *const interpreters[] = {
    "python",  "libpython", "pypy",   "libpypy",    "java", "libjvm",  "julia",  "libjulia", "node",
    "libnode", "nodejs",    "ruby",   "libruby",    "perl", "libperl", "luajit", "lua",      "R",
    "libR",    "octave",    "MATLAB", "libcoreclr", "beam", "bun",     "deno",
};

static bool starts_with_any(const char *name, const char *const *prefixes, size_t count)
{
    EACH (prefix, prefixes, count)
        if (string_starts(name, *prefix))
            return true;
    return false;
}

bool library_is_vendors(const char *name)
{
    return starts_with_any(name, vendor_libraries, COUNT(vendor_libraries)) &&
           !starts_with_any(name, lookalikes, COUNT(lookalikes));
}

bool library_is_interpreter(const char *name)
{
    /* A version or an extension may follow the name, but no other word. */
    EACH (known, interpreters, COUNT(interpreters))
        if (string_starts(name, *known) && strchr("0123456789.", name[strlen(*known)]))
            return true;
    return false;
}

bool library_is_compiler(const char *name)
{
    return (string_starts(name, "libnvrtc") || string_starts(name, "libhiprtc")) &&
           !strstr(name, "-builtins");
}

Library *program_add(Program *program, const char *path)
{
    Library *libraries = realloc(program->libraries, (program->count + 1) * sizeof *libraries);
    if (!libraries)
        return NULL;
    program->libraries = libraries;
    Library *library = &libraries[program->count];
    *library = (Library){.path = strdup(path), .own = !library_is_vendors(path_name(path))};
    if (!library->path)
        return NULL;
    program->count++;
    return library;
}

bool program_has_code(const Program *program, ApiId api)
{
    EACH (library, program->libraries, program->count)
        if (library->own && code_containers(&library->code, api))
            return true;
    return false;
}

Judgement program_judge(const Program *program, const Gpu *gpu, const Driver *driver,
                        const Library **blamed)
{
    Judgement all = {0};
    const Library *leader = NULL;
    const bool has_code = program_has_code(program, gpu->api);
    EACH (library, program->libraries, has_code ? program->count : 0) {
        if (!library->own)
            continue;
        const Judgement one = judge(&library->code, gpu, driver);
        const Reason before = all.reason;
        all = judgement_join(all, one);
        if (one.verdict != VERDICT_NO_CODE && (!leader || all.reason != before))
            leader = library;
    }
    if (blamed)
        *blamed = leader;
    return all;
}

void program_free(Program *program)
{
    EACH (library, program->libraries, program->count) {
        free(library->path);
        code_free(&library->code);
    }
    free(program->libraries);
    rocblas_free(&program->rocblas);
    *program = (Program){0};
}
