#include "analyzer/sources/survey/backends.h"

#include "core/file.h"
#include "core/hash.h"
#include "core/hip/rocblas.h"

#include <stdlib.h>
#include <string.h>

/* The length of the part of the path that names its backend, or 0. That is a folder named as ollama
 * names them, or else the folder of one of ggml's backends, which a program loads if it can. */
static size_t backend_length(const char *path)
{
    static const char *const folders[] = {"cuda_v", "cuda_jetpack", "rocm_v", "mlx_cuda"};
    size_t length = 0;
    for (const char *at = path; strchr(at, '/'); at += strcspn(at, "/!") + 1)
        EACH (folder, folders, COUNT(folders))
            if (string_starts(at, *folder))
                length = (size_t)(at - path) + strcspn(at, "/");
    const char *name = path_name(path);
    return length || name == path || !string_starts(name, "libggml-") ? length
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

static char *find_in(const char *folder, size_t length, const char *subfolder, const char *prefix)
{
    char *path = string_new("%.*s%s", (int)length, folder, subfolder);
    char *found = NULL;
    Folder list;
    folder_list(path, &list);
    for (size_t i = list.count; !found && i; i--)
        if (string_starts(list.entries[i - 1]->d_name, prefix))
            found = string_new("%s/%s", path, list.entries[i - 1]->d_name);
    folder_free(&list);
    free(path);
    return found;
}

char *rocm_find(const char *prefix)
{
    const struct {
        const char *folders, *subfolder;
    } places[] = {
        {getenv("HIP_PATH"), "/lib"},
        {getenv("ROCM_PATH"), "/lib"},
        {getenv("LD_LIBRARY_PATH"), ""},
        {"/opt/rocm/lib:/opt/rocm/lib64:/usr/lib64:/usr/lib/x86_64-linux-gnu:/usr/lib/"
         "aarch64-linux-gnu:/usr/local/lib:/usr/lib",
         ""},
    };
    char *found = NULL;
    EACH (place, places, COUNT(places))
        for (const char *at = place->folders; !found && at && *(at += strspn(at, ":"));
             at += strcspn(at, ":"))
            found = find_in(at, strcspn(at, ":"), place->subfolder, prefix);
    return found;
}

static void add_rocm(const Backends *backends, Backend *backend, const Survey *survey,
                     bool use_host)
{
    const SurveyFile *bundled = NULL;
    bool needs_rocblas = false;
    EACH (file, survey->files, survey->count) {
        if (!serves(backends, backend, file->path))
            continue;
        needs_rocblas |= file->needs_rocblas;
        if (string_starts(path_name(file->path), "librocblas"))
            bundled = file;
        if (string_starts(path_name(file->path), "libamdhip64"))
            string_replace(&backend->driver, file->path);
    }
    backend->driver_is_bundled = backend->driver != NULL;
    use_host = use_host && backend->on_disk;
    if (!backend->driver && use_host)
        backend->driver = rocm_find("libamdhip64.so");

    KernelStore *rocblas = &backend->program.kernels;
    char *library = bundled && bundled->on_disk             ? string_new("%s", bundled->path)
                    : !bundled && needs_rocblas && use_host ? rocm_find("librocblas.so")
                                                            : NULL;
    if (library && (use_host || bundled))
        rocblas_locate(library, use_host ? getenv("ROCBLAS_TENSILE_LIBPATH") : NULL, rocblas);
    free(library);
    /* In an archive, or in saved JSON, the files' names are all there is. */
    if (rocblas->folder.length)
        return;
    EACH (path, survey->kernel_files.items, survey->kernel_files.count)
        if (serves(backends, backend, *path)) {
            rocblas_add_file(rocblas, path_name(*path));
            if (!rocblas->folder.length)
                text_append(&rocblas->folder, *path, (size_t)(path_name(*path) - *path));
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
        if (backend->api == API_HIP)
            add_rocm(&backends, backend, survey, use_host);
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
