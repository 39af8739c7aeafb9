#include "core/hip/rocblas.h"

#include "core/file.h"
#include "core/hip/tables.h"

#include <stdlib.h>
#include <string.h>

static bool has_target(const KernelStore *rocblas, const char *wanted)
{
    char name[TARGET_MAX];
    for (const char *at = text_string(&rocblas->targets); words_next(&at, name, sizeof name);)
        if (string_equal(name, wanted))
            return true;
    return false;
}

/* TensileLibrary_lazy_<gfx>.dat, TensileLibrary_<gfx>.dat or TensileLibrary.dat, or as .yaml */
void rocblas_add_file(KernelStore *rocblas, const char *path)
{
    static const char stem[] = "TensileLibrary";
    const char *name = path_name(path);
    /* These two keep files of the same names. */
    if (strstr(path, "hipblaslt") || strstr(path, "hipsparselt"))
        return;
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

static bool read_folder(const char *path, bool is_top, KernelStore *rocblas);

/* A target's own subfolder counts even when it cannot be read. */
static void read_subfolder(const char *path, const char *target, KernelStore *rocblas)
{
    Text child = {0};
    char name[2 * TARGET_MAX];
    text_add(&child, "%s/%s", path, target);
    if (!read_folder(text_string(&child), false, rocblas) &&
        STRING_FORMAT(name, "TensileLibrary_%s.dat", target))
        rocblas_add_file(rocblas, name);
    text_free(&child);
}

static bool read_folder(const char *path, bool is_top, KernelStore *rocblas)
{
    Folder folder;
    if (!folder_list(path, &folder))
        return false;
    EACH (entry, folder.entries, folder.count) {
        rocblas_add_file(rocblas, (*entry)->d_name);
        if (is_top && string_starts((*entry)->d_name, "gfx"))
            read_subfolder(path, (*entry)->d_name, rocblas);
    }
    folder_free(&folder);
    return true;
}

/* A folder that exists is the one, whether or not it can be read. */
static bool try_folder(KernelStore *rocblas, const char *base, const char *relative)
{
    Text path = {0};
    text_add(&path, "%s/%s", base, relative);
    char *real = realpath(text_string(&path), NULL);
    text_free(&path);
    if (!real)
        return false;
    text_separate(&rocblas->folder, ":");
    text_put(&rocblas->folder, real);
    rocblas->merged |= !read_folder(real, true, rocblas);
    free(real);
    return true;
}

/* Debian: rocblas/4.4.1/library beside librocblas.so.4.4. Where several fit, all count. */
static bool try_versioned(KernelStore *rocblas, const char *base)
{
    const char *suffix = strstr(path_name(text_string(&rocblas->library)), ".so.");
    const int level = suffix ? level_parse(suffix + strlen(".so.")) : 0;
    Text path = {0};
    Folder versions;
    text_add(&path, "%s/rocblas", base);
    folder_list(text_string(&path), &versions);
    for (int exact = 1; exact >= 0 && !rocblas->folder.length; exact--)
        EACH (entry, versions.entries, versions.count) {
            char relative[64];
            if ((!exact || level_parse((*entry)->d_name) == level) &&
                STRING_FORMAT(relative, "%s/library", (*entry)->d_name))
                try_folder(rocblas, text_string(&path), relative);
        }
    folder_free(&versions);
    text_free(&path);
    return rocblas->folder.length > 0;
}

static bool try_beside(KernelStore *rocblas, const char *library)
{
    static const char layouts[][24] = {"../../Tensile/library", "library", "../rocblas/library",
                                       "rocblas/library"};
    Text base = {0};
    text_add(&base, "%.*s.", (int)(path_name(library) - library), library);
    bool found = false;
    EACH (layout, layouts, COUNT(layouts))
        found = found || try_folder(rocblas, text_string(&base), *layout);
    found = found || try_versioned(rocblas, text_string(&base));
    text_free(&base);
    return found;
}

void rocblas_locate(const char *library, const char *chosen, KernelStore *rocblas)
{
    char *real = realpath(library, NULL);
    text_put(&rocblas->library, real ? real : library);
    if (chosen && *chosen)
        try_folder(rocblas, chosen, "");
    else if (!try_beside(rocblas, library) && real)
        try_beside(rocblas, real);
    free(real);
}

Coverage rocblas_coverage(const KernelStore *rocblas, const Gpu *gpu)
{
    GfxTarget target;
    if (!rocblas->targets.length || rocblas->targets.failed || !gfx_parse(gpu->target, &target))
        return COVERAGE_UNKNOWN;
    Coverage coverage = rocblas->merged || !target.processor ? COVERAGE_UNKNOWN : COVERAGE_LACKING;
    char name[TARGET_MAX];
    for (const char *at = rocblas->targets.data; words_next(&at, name, sizeof name);) {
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
