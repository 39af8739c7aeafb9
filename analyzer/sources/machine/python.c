#include "analyzer/sources/machine/python.h"

#include "analyzer/sources/machine/paths.h"
#include "core/file.h"
#include "core/programs/profile.h"

#include <stdlib.h>

void python_add_own_sites(Words *sites, const char *prefix)
{
    paths_match(sites, prefix,
                "local/lib/python*/dist-packages local/lib*/python*/site-packages "
                "lib*/python*/site-packages lib/python*/dist-packages");
}

bool python_is_environment(const char *prefix)
{
    Words marks = {0};
    paths_match(&marks, prefix, "pyvenv.cfg lib*/python*/site-packages");
    const bool is = marks.count > 0;
    words_free(&marks);
    return is;
}

/* The value of "key = value" in pyvenv.cfg, for the caller to free; or NULL. */
static char *setting(const Text *settings, const char *key)
{
    for (const char *line = string_past_mark(text_string(settings)); *line;
         line += strcspn(line, "\n"), line += *line == '\n') {
        const char *rest = string_starts(line, key) ? line + strlen(key) : "";
        rest += strspn(rest, " ");
        if (*rest++ != '=')
            continue;
        rest += strspn(rest, " ");
        return string_new("%.*s", (int)strcspn(rest, "\r\n"), rest);
    }
    return NULL;
}

/* The folder's "python3.12", from ".../python3.12/site-packages"; NULL when it has no minor
 * version.
 */
static char *version_of(const char *site)
{
    char *folder = path_folder(site);
    char *name = strchr(path_name(folder), '.') ? string_new("%s", path_name(folder)) : NULL;
    free(folder);
    return name;
}

/* A shared place may have the packages of several Pythons, and only this one's count. */
static void add_matching(Words *sites, const Words *candidates, const char *version)
{
    EACH (candidate, candidates->items, candidates->count) {
        char *own = version_of(*candidate);
        if (!own || !version || string_equal(own, version))
            words_add(sites, *candidate);
        free(own);
    }
}

static void add_user_site(Words *sites, const char *version)
{
    const char *base = getenv("PYTHONUSERBASE");
    const char *home = getenv("HOME");
    const char *off = getenv("PYTHONNOUSERSITE");
    Words found = {0};
    if (base && *base)
        paths_match(&found, base, "lib/python*/site-packages");
    else if (home)
        paths_match(&found, home, ".local/lib/python*/site-packages");
    if (!off || !*off)
        add_matching(sites, &found, version);
    words_free(&found);
}

static void add_python_path(Words *sites)
{
    for (const char *at = getenv("PYTHONPATH"); at && *(at += strspn(at, ":"));
         at += strcspn(at, ":")) {
        char *folder = string_new("%.*s", (int)strcspn(at, ":"), at);
        words_add(sites, folder);
        free(folder);
    }
}

/* In the order of sys.path. A virtual environment's own packages come before the user's, and an
 * installation's after them. */
static Words sites_of(const char *prefix)
{
    Text settings = {0};
    char *path = string_new("%s/pyvenv.cfg", prefix);
    const bool is_virtual = file_read(path, KIB(64), &settings);
    char *home = setting(&settings, "home");
    char *shares = setting(&settings, "include-system-site-packages");
    Words own = {0};
    Words base = {0};
    Words sites = {0};
    python_add_own_sites(&own, prefix);
    char *version = own.count ? version_of(own.items[0]) : NULL;

    add_python_path(&sites);
    if (!is_virtual)
        add_user_site(&sites, version);
    add_matching(&sites, &own, NULL);
    if (home && (!shares || strcasecmp(shares, "true") == 0)) {
        char *installation = path_folder(home);
        add_user_site(&sites, version);
        python_add_own_sites(&base, installation);
        add_matching(&sites, &base, version);
        free(installation);
    }
    words_free(&own);
    words_free(&base);
    text_free(&settings);
    free(version);
    free(shares);
    free(home);
    free(path);
    return sites;
}

void python_add_frameworks(Words *paths, const char *prefix)
{
    Words sites = sites_of(prefix);
    EACH (profile, profiles, profile_count) {
        const size_t before = paths->count;
        for (size_t i = 0; i < sites.count && paths->count == before; i++)
            paths_match(paths, sites.items[i], (*profile)->packages);
    }
    words_free(&sites);
}
