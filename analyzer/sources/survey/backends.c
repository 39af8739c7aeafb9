#include "analyzer/sources/survey/backends.h"

#include "core/api_host.h"
#include "core/hash.h"
#include "core/programs/profile.h"

#include <stdlib.h>
#include <string.h>

/* The length of the part of the path that names its backend, or 0. That is a folder named as a
 * known program names them, or else the folder of a backend that such a program loads if it can. */
static size_t backend_length(const char *path)
{
    size_t length = 0;
    for (const char *at = path; strchr(at, '/'); at += strcspn(at, "/!") + 1)
        EACH (profile, profiles, profile_count)
            if (words_have((*profile)->backend_folders, at, strcspn(at, "/")))
                length = (size_t)(at - path) + strcspn(at, "/");
    const char *name = path_name(path);
    return length || name == path || !profile_has_backend(name) ? length
                                                                : (size_t)(name - path) - 1;
}

static bool is_in(const Backend *backend, const char *path)
{
    const size_t length = strlen(backend->folder);
    return string_starts(path, backend->folder) && (!length || path[length] == '/');
}

/* A file outside every backend's folder serves them all. */
static bool serves(const Backends *backends, const Backend *backend, const char *path)
{
    EACH (other, backends->items, backends->count)
        if (strlen(other->folder) > (is_in(backend, path) ? strlen(backend->folder) : 0) &&
            is_in(other, path))
            return false;
    return true;
}

static void add_library(Backend *backend, const SurveyFile *file, bool own)
{
    Library *library = must(program_add(&backend->program, file->path));
    library->own = own;
    library->identity = file->on_disk ? hash_file(HASH_START, file->path) : 0;
    code_copy(&file->code, &library->code);
    if (own && code_containers(&file->code, backend->api) && file->runtime > backend->runtime)
        backend->runtime = file->runtime;
}

/* `folders` are separated by `separator`. The newest version comes last in a folder. */
static char *find_in(const char *folders, const char *separator, const char *subfolder,
                     const char *library)
{
    Text found = {0};
    for (const char *at = folders; !found.length && at && *(at += strspn(at, separator));
         at += strcspn(at, separator)) {
        const int length = (int)strcspn(at, separator);
        Folder list;
        root_list(&root_live, &list, "%.*s%s", length, at, subfolder);
        for (size_t i = list.count; !found.length && i; i--) {
            const char *name = list.entries[i - 1]->d_name;
            if (string_starts(name, library) && string_starts(name + strlen(library), ".so"))
                root_locate(&root_live, &found, "%.*s%s/%s", length, at, subfolder, name);
        }
        folder_free(&list);
    }
    return found.data;
}

/* A library for a program that is not running and bundles none. The caller frees it; NULL when
 * there is none. */
static char *find_installed(const Api *api, const char *library)
{
    static const char usual[] =
        "/usr/lib64 /usr/lib/x86_64-linux-gnu /usr/lib/aarch64-linux-gnu /usr/local/lib /usr/lib";
    char *found = NULL;
    char variable[32];
    for (const char *at = api->home_variables;
         !found && words_next(&at, variable, sizeof variable);)
        found = find_in(getenv(variable), ":", "/lib", library);
    found = found ? found : find_in(getenv("LD_LIBRARY_PATH"), ":", "", library);
    found = found ? found : find_in(api->standard_folders, " ", "", library);
    return found ? found : find_in(usual, " ", "", library);
}

static const SurveyFile *find_bundled(const Backends *backends, const Backend *backend,
                                      const Survey *survey, const char *library)
{
    const SurveyFile *bundled = NULL;
    EACH (file, survey->files, survey->count)
        if (library_is_among(library, path_name(file->path)) &&
            serves(backends, backend, file->path))
            bundled = file;
    return bundled;
}

static void add_driver(const Backends *backends, Backend *backend, const Survey *survey,
                       bool use_host)
{
    const Api *api = api_of(backend->api);
    const SurveyFile *bundled = find_bundled(backends, backend, survey, api->driver_library);
    backend->driver_is_bundled = bundled != NULL;
    if (bundled)
        string_replace(&backend->driver, bundled->path);
    else if (use_host)
        backend->driver = find_installed(api, api->driver_library);
}

static void add_kernels(const Backends *backends, Backend *backend, const Survey *survey,
                        bool use_host)
{
    const Api *api = api_of(backend->api);
    const SurveyFile *bundled = find_bundled(backends, backend, survey, api->kernel_library);
    bool needed = false;
    EACH (file, survey->files, survey->count)
        needed |= file->needs_kernels && serves(backends, backend, file->path);
    KernelStore *store = &backend->program.kernels;
    char *installed =
        !bundled && needed && use_host ? find_installed(api, api->kernel_library) : NULL;
    const char *library = bundled && bundled->on_disk ? bundled->path : installed;
    if (library)
        api_host(backend->api)->locate_kernels(library, use_host, store);
    free(installed);
    /* In an archive, or in saved JSON, the files' names are all there is. */
    if (store->folder.length)
        return;
    EACH (path, survey->kernel_files.items, survey->kernel_files.count)
        if (serves(backends, backend, *path)) {
            api->add_kernel_file(store, *path);
            if (!store->folder.length)
                text_append(&store->folder, *path, (size_t)(path_name(*path) - *path));
        }
}

static void open_backend(Backends *backends, const SurveyFile *file, ApiId api)
{
    char *folder = string_new("%.*s", (int)backend_length(file->path), file->path);
    EACH (backend, backends->items, backends->count)
        if (backend->api == api && string_equal(backend->folder, folder)) {
            free(folder);
            return;
        }
    *LIST_ADD(backends->items, backends->count) =
        (Backend){.folder = folder, .api = api, .on_disk = file->on_disk};
}

static bool is_own(const SurveyFile *file)
{
    return !library_is_vendors(path_name(file->path));
}

Backends backends_of(const Survey *survey, bool use_host)
{
    Backends backends = {0};
    bool only_vendors[API_COUNT] = {0};
    for (ApiId api = 0; api < API_COUNT; api++)
        for (size_t pass = 0, before = backends.count; pass < 2 && backends.count == before;
             pass++) {
            /* With no code of its own, a vendor's library is itself what is being asked about. */
            only_vendors[api] = pass == 1;
            EACH (file, survey->files, survey->count)
                if (code_containers(&file->code, api) && (only_vendors[api] || is_own(file)))
                    open_backend(&backends, file, api);
        }
    EACH (backend, backends.items, backends.count) {
        EACH (file, survey->files, survey->count) {
            const bool own = is_own(file) || only_vendors[backend->api];
            const bool has_code = code_containers(&file->code, backend->api);
            /* The plain libraries' code is a backend of its own, and no part of the others. */
            const bool belongs = serves(&backends, backend, file->path) &&
                                 (!own || !has_code || is_in(backend, file->path));
            if (belongs && (has_code || file->code.damage[0]))
                add_library(backend, file, own || file->code.damage[0]);
        }
        if (!api_of(backend->api)->system_driver[0])
            add_driver(&backends, backend, survey, use_host && backend->on_disk);
        if (api_of(backend->api)->kernel_library[0])
            add_kernels(&backends, backend, survey, use_host && backend->on_disk);
    }
    return backends;
}

const char *backend_name(const Backend *backend)
{
    const char *name = path_name(backend->folder);
    return strrchr(name, '!') ? strrchr(name, '!') + 1 : name;
}

void backends_free(Backends *backends)
{
    EACH (backend, backends->items, backends->count) {
        free(backend->folder);
        free(backend->driver);
        program_free(&backend->program);
    }
    free(backends->items);
    *backends = (Backends){0};
}
