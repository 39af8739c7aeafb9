#include "analyzer/sources/machine/libraries.h"

#include "analyzer/sources/machine/loader.h"
#include "analyzer/sources/machine/paths.h"
#include "core/programs/profile.h"

#include <stdlib.h>

typedef struct {
    const Recorder *recorder;
    ApiId api;
    Text first, last; /* folders to search before and after LD_LIBRARY_PATH */
} Search;

void record_sign(const Recorder *recorder, ApiId api, CauseId cause, Confidence confidence,
                 char *text)
{
    emit(recorder, EVENT(sign, .api = api, .cause = causes[cause]->id,
                         .confidence = confidence_names[confidence], .text = text));
    free(text);
}

static void add_folders(Text *search, const char *folder, const char *patterns)
{
    Words found = {0};
    paths_match(&found, folder, patterns);
    EACH (path, found.items, found.count) {
        text_separate(search, ":");
        text_put(search, *path);
    }
    words_free(&found);
}

/* Python's packages load the libraries of the vendors' wheels themselves, from wherever they are.
 */
static void add_wheel_folders(const Backend *backend, Text *search)
{
    const char *path = backend->program.count ? backend->program.libraries->path : "";
    const char *end = strstr(path, "-packages/");
    if (!end)
        return;
    char *site = string_new("%.*s-packages", (int)(end - path), path);
    add_folders(search, site, api_of(backend->api)->wheel_folders);
    free(site);
}

/* A copy that wins through LD_LIBRARY_PATH over the one that the program brings. */
static void check_shadowing(const Search *search, const char *library, const Dependencies *found)
{
    const char *inherited = getenv("LD_LIBRARY_PATH");
    if (!inherited)
        return;
    char *saved = string_new("%s", inherited);
    unsetenv("LD_LIBRARY_PATH");
    Dependencies own =
        loader_resolve(library, text_string(&search->first), text_string(&search->last));
    setenv("LD_LIBRARY_PATH", saved, 1);
    free(saved);
    EACH (bundled, own.found.items, own.found.count)
        EACH (winner, found->found.items, found->found.count) {
            const char *name = path_name(*bundled);
            if (strstr(*bundled, "-packages/") && library_is_vendors(name) &&
                !string_equal(*winner, *bundled) &&
                strncmp(name, path_name(*winner), strcspn(name, ".") + 1) == 0)
                record_sign(search->recorder, search->api, CAUSE_LIBRARY_SHADOWED,
                            CONFIDENCE_POSSIBLE, string_new("%s wins over %s", *winner, *bundled));
        }
    dependencies_free(&own);
}

/* That has a finding of its own. */
static bool is_system_driver(const char *name)
{
    for (ApiId api = 0; api < API_COUNT; api++)
        if (api_of(api)->system_driver[0] && library_is_among(api_of(api)->driver_library, name))
            return true;
    return false;
}

static void check_library(const Search *search, const char *library, char **driver)
{
    const Api *api = api_of(search->api);
    Dependencies dependencies =
        loader_resolve(library, text_string(&search->first), text_string(&search->last));
    EACH (name, dependencies.missing.items, dependencies.missing.count)
        if (library_is_vendors(*name) && !is_system_driver(*name))
            record_sign(search->recorder, search->api, CAUSE_LIBRARY_MISSING,
                        search->last.length ? CONFIDENCE_POSSIBLE : CONFIDENCE_CONFIRMED,
                        string_new("%s needs %s, which the loader does not find",
                                   path_name(library), *name));
    EACH (complaint, dependencies.complaints.items, dependencies.complaints.count) {
        const char *copy = strstr(*complaint, ": ") + strlen(": ");
        char *name = string_new("%.*s", (int)strcspn(copy, ":"), copy);
        if (library_is_vendors(path_name(name)))
            record_sign(search->recorder, search->api, CAUSE_LIBRARY_SHADOWED, CONFIDENCE_CONFIRMED,
                        string_new("%s", copy));
        free(name);
    }
    EACH (path, dependencies.found.items, dependencies.found.count)
        if (!api->system_driver[0] && library_is_among(api->driver_library, path_name(*path)))
            string_replace(driver, *path);
    check_shadowing(search, library, &dependencies);
    dependencies_free(&dependencies);
}

char *libraries_examine(const Backend *backend, const Recorder *recorder)
{
    Search search = {.recorder = recorder, .api = backend->api};
    EACH (profile, profiles, profile_count)
        if (strstr(backend->folder, (*profile)->name))
            add_folders(&search.first, backend->folder, (*profile)->backend_search);
    add_wheel_folders(backend, &search.last);
    char *driver = backend->driver ? string_new("%s", backend->driver) : NULL;
    EACH (library, backend->program.libraries, backend->program.count)
        if (library->own && !library->code.damage[0])
            check_library(&search, library->path, &driver);
    text_free(&search.first);
    text_free(&search.last);
    return driver;
}
