#include "core/hip/rocblas.h"

#include "core/file.h"
#include "core/hip/tables.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Moves to the next of the targets; false at their end. */
static bool next_target(const char **cursor, char name[static TARGET_MAX])
{
    const size_t length = strcspn(*cursor, " ");
    string_copy(name, smaller(TARGET_MAX, length + 1), *cursor);
    *cursor += length + ((*cursor)[length] == ' ');
    return length > 0;
}

static bool has_target(const Rocblas *rocblas, const char *wanted)
{
    char name[TARGET_MAX];
    for (const char *at = text_string(&rocblas->targets); next_target(&at, name);)
        if (string_equal(name, wanted))
            return true;
    return false;
}

/* TensileLibrary_lazy_<gfx>.dat, TensileLibrary_<gfx>.dat or TensileLibrary.dat, or as .yaml */
void rocblas_add_file(Rocblas *rocblas, const char *name)
{
    static const char stem[] = "TensileLibrary";
    if (!string_starts(name, stem) || !(strstr(name, ".dat") || strstr(name, ".yaml")))
        return;
    name += strlen(stem);
    rocblas->merged |= *name == '.';
    name += string_starts(name, "_lazy_") ? strlen("_lazy_") : *name == '_';
    char target[TARGET_MAX];
    string_copy(target,
                smaller(sizeof target, strcspn(name, gfx_is_generic(name) ? ". " : ".-: ") + 1),
                name);
    if (string_starts(target, "gfx") && !has_target(rocblas, target)) {
        text_separate(&rocblas->targets, " ");
        text_add(&rocblas->targets, "%s", target);
    }
}

static bool read_folder(const char *path, bool is_top, Rocblas *rocblas)
{
    Folder folder;
    if (!folder_list(path, &folder))
        return false;
    for (size_t i = 0; i < folder.count; i++) {
        const char *name = folder.entries[i]->d_name;
        char child[PATH_MAX];
        rocblas_add_file(rocblas, name);
        /* A target's own subfolder counts even when it cannot be read. */
        if (is_top && string_starts(name, "gfx") && STRING_FORMAT(child, "%s/%s", path, name) &&
            !read_folder(child, false, rocblas)) {
            STRING_FORMAT(child, "TensileLibrary_%s.dat", name);
            rocblas_add_file(rocblas, child);
        }
    }
    folder_free(&folder);
    return true;
}

/* A folder that exists is the one, whether or not it can be read. */
static bool try_folder(Rocblas *rocblas, const char *base, const char *relative)
{
    char path[PATH_MAX];
    char real[PATH_MAX];
    if (!STRING_FORMAT(path, "%s%s", base, relative) || !realpath(path, real))
        return false;
    text_separate(&rocblas->folder, ":");
    text_add(&rocblas->folder, "%s", real);
    rocblas->merged |= !read_folder(real, true, rocblas);
    return true;
}

/* Debian: rocblas/4.4.1/library beside librocblas.so.4.4. Where several fit, all count. */
static bool try_versioned(Rocblas *rocblas, const char *base, const char *library)
{
    char real[PATH_MAX];
    char path[PATH_MAX];
    const char *suffix = realpath(library, real) ? strstr(path_name(real), ".so.") : NULL;
    const int level = suffix ? level_parse(suffix + strlen(".so.")) : 0;
    Folder versions;
    STRING_FORMAT(path, "%srocblas", base);
    folder_list(path, &versions);
    for (int exact = 1; exact >= 0 && !rocblas->folder.length; exact--)
        for (size_t i = 0; i < versions.count; i++) {
            const char *name = versions.entries[i]->d_name;
            if ((!exact || level_parse(name) == level) &&
                STRING_FORMAT(path, "rocblas/%s/library", name))
                try_folder(rocblas, base, path);
        }
    folder_free(&versions);
    return rocblas->folder.length > 0;
}

static bool try_beside(Rocblas *rocblas, const char *library)
{
    static const char *const layouts[] = {"../../Tensile/library", "library", "../rocblas/library",
                                          "rocblas/library"};
    char base[PATH_MAX];
    STRING_FORMAT(base, "%.*s", (int)(path_name(library) - library), library);
    EACH (layout, layouts, COUNT(layouts))
        if (try_folder(rocblas, base, *layout))
            return true;
    return try_versioned(rocblas, base, library);
}

void rocblas_locate(const char *library, const char *chosen, Rocblas *rocblas)
{
    char real[PATH_MAX];
    const bool resolved = realpath(library, real) != NULL;
    text_add(&rocblas->library, "%s", resolved ? real : library);
    if (chosen && *chosen)
        try_folder(rocblas, chosen, "");
    else if (!try_beside(rocblas, library) && resolved)
        try_beside(rocblas, real);
}

Coverage rocblas_coverage(const Rocblas *rocblas, const Gpu *gpu)
{
    GfxTarget target;
    if (!rocblas->targets.length || rocblas->targets.failed || !gfx_parse(gpu->target, &target))
        return COVERAGE_UNKNOWN;
    Coverage coverage = rocblas->merged || !target.processor ? COVERAGE_UNKNOWN : COVERAGE_LACKING;
    char name[TARGET_MAX];
    for (const char *at = rocblas->targets.data; next_target(&at, name);) {
        GfxTarget present;
        if (string_equal(name, target.name) ||
            (target.processor && string_equal(name, target.processor->generic)))
            return COVERAGE_PRESENT;
        if (gfx_is_generic(name) && (!gfx_parse(name, &present) || !present.processor))
            coverage = COVERAGE_UNKNOWN;
        if (coverage == COVERAGE_LACKING && target.processor && gfx_parse(name, &present) &&
            (gfx_same_family(name, target.name) ||
             (present.processor && target.processor->generic &&
              string_equal(present.processor->generic, target.processor->generic))))
            coverage = COVERAGE_FAMILY;
    }
    return coverage;
}

void rocblas_free(Rocblas *rocblas)
{
    text_free(&rocblas->library);
    text_free(&rocblas->folder);
    text_free(&rocblas->targets);
    rocblas->merged = false;
}
