#include "core/program.h"

#include <stdlib.h>
#include <string.h>

bool library_is_interpreter(const char *name)
{
    static const char interpreters[] =
        "python libpython pypy libpypy java libjvm julia libjulia node libnode nodejs ruby libruby "
        "perl libperl luajit lua R libR octave MATLAB libcoreclr beam bun deno";
    /* A version or an extension may follow the name, but no other word. */
    return words_have(interpreters, name, strcspn(name, "0123456789."));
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

bool library_has_own_code(const Library *library, ApiId api)
{
    return library->own && code_containers(&library->code, api);
}

bool program_has_code(const Program *program, ApiId api)
{
    EACH (library, program->libraries, program->count)
        if (library_has_own_code(library, api))
            return true;
    return false;
}

Judgement program_judge(const Program *program, const Gpu *gpu, const Driver *driver,
                        const Library **blamed)
{
    Judgement all = {0};
    const Library *leader = NULL;
    const bool has_code = program_has_code(program, gpu->api);
    EACH (library, program->libraries, program->count) {
        if (!has_code || !library->own)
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

Coverage program_kernel_coverage(const Program *program, const Gpu *gpu)
{
    const Api *api = api_of(gpu->api);
    return api->kernel_coverage ? api->kernel_coverage(&program->kernels, gpu) : COVERAGE_UNKNOWN;
}

void program_free(Program *program)
{
    EACH (library, program->libraries, program->count) {
        free(library->path);
        code_free(&library->code);
    }
    free(program->libraries);
    kernel_store_free(&program->kernels);
    *program = (Program){0};
}
