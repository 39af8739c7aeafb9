/* A stand-in for ollama 0.30 and later, and for the llama-server that it starts. It takes the real
 * steps to find GPUs, with the same children, arguments and variables. tests/ollama.bash installs
 * it.
 *
 *   ollama serve [reversed] [each | spread]
 *
 * The real one visits its backends in random order; `reversed` gives the other order. `each` then
 * runs a model on each GPU alone, and `spread` one on all GPUs of the library with most memory.
 *
 * The drivers say which GPUs a process sees, and in which order. What a GPU is comes from the
 * simulator's description, which also stands in for Vulkan, NVML and sysfs. */
#include "core/cuda/tables.h"
#include "core/cuda/types.h"
#include "core/file.h"
#include "sim/description.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum { CUDA, ROCM, VULKAN, LIBRARY_COUNT } Library;

static const struct {
    const char *name, *file, *variable;
} libraries[LIBRARY_COUNT] = {
    {"CUDA", "libggml-cuda.so", "CUDA_VISIBLE_DEVICES"},
    {"ROCm", "libggml-hip.so", "ROCR_VISIBLE_DEVICES"},
    {"Vulkan", "libggml-vulkan.so", "GGML_VK_VISIBLE_DEVICES"},
};

static Library library_in(const char *folder, char path[static PATH_MAX])
{
    for (Library library = 0; library < LIBRARY_COUNT; library++)
        if (string_format(path, PATH_MAX, "%s/%s", folder, libraries[library].file) &&
            file_exists(path))
            return library;
    return LIBRARY_COUNT;
}

static void *checked(void *loaded)
{
    if (!loaded) {
        fprintf(stderr, "%s\n", dlerror());
        exit(EXIT_FAILURE);
    }
    return loaded;
}

/* The children: a ggml backend, and the GPUs that it sees. */

typedef struct {
    Library library;
    void *code, *driver;
    size_t count;
    const Gpu *gpus[GPU_MAX];
} Backend;

#define DECLARE(name, parameters) CuResult name parameters;
CUDA_QUERIES(DECLARE)
int hipGetDeviceCount(int *count);
int hipDeviceGetPCIBusId(char *id, int size, int device);
int hipSetDevice(int device);
int hipModuleLoadData(void **module, const void *image);
#define CALL(backend, name) ((__typeof__(&name))checked(dlsym((backend)->driver, #name)))

static void add_gpu_at(Backend *backend, const char *pci)
{
    EACH (sim, description_get()->gpus, description_get()->count)
        if (strcasecmp(sim->gpu.pci, pci) == 0)
            backend->gpus[backend->count++] = &sim->gpu;
}

static void list_cuda(Backend *backend, int runtime)
{
    int level = 0;
    int count = 0;
    backend->driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (!backend->driver || CALL(backend, cuDriverGetVersion)(&level) != CU_OK ||
        LEVEL_MAJOR(level) < runtime || CALL(backend, cuInit)(0) != CU_OK)
        return;
    CALL(backend, cuDeviceGetCount)(&count);
    for (int i = 0; i < count; i++) {
        char pci[32] = "";
        CuDevice device = 0;
        CALL(backend, cuDeviceGet)(&device, i);
        CALL(backend, cuDeviceGetPCIBusId)(pci, sizeof pci, device);
        add_gpu_at(backend, pci);
    }
}

static void list_rocm(Backend *backend, const char *runtime)
{
    int count = 0;
    backend->driver = checked(dlopen(runtime, RTLD_NOW));
    CALL(backend, hipGetDeviceCount)(&count);
    for (int i = 0; i < count; i++) {
        char pci[32] = "";
        CALL(backend, hipDeviceGetPCIBusId)(pci, sizeof pci, i);
        add_gpu_at(backend, pci);
    }
}

static void list_vulkan(Backend *backend)
{
    const Description *machine = description_get();
    const char *list = getenv(libraries[VULKAN].variable);
    if (!list) {
        EACH (sim, machine->gpus, machine->count)
            backend->gpus[backend->count++] = &sim->gpu;
        return;
    }
    for (int at = 0; backend->count < GPU_MAX && (at = string_number(&list)) >= 0;
         list += *list == ',')
        if ((size_t)at < machine->count)
            backend->gpus[backend->count++] = &machine->gpus[at].gpu;
}

static Backend load_backend(const char *path)
{
    Backend backend = {.code = checked(dlopen(path, RTLD_NOW))};
    const char *runtime = checked(dlsym(backend.code, "runtime"));
    while (backend.library < VULKAN && !string_ends(path, libraries[backend.library].file))
        backend.library++;
    if (backend.library == CUDA)
        list_cuda(&backend, string_number(&runtime));
    else if (backend.library == ROCM)
        list_rocm(&backend, runtime);
    else
        list_vulkan(&backend);
    return backend;
}

static int run_kernels(const Backend *backend, int ordinal)
{
    if (backend->library == VULKAN)
        return 0;
    const void *code = checked(dlsym(backend->code, "gpu_code"));
    if (backend->library == ROCM) {
        void *module = NULL;
        CALL(backend, hipSetDevice)(ordinal);
        return CALL(backend, hipModuleLoadData)(&module, code);
    }
    CuDevice device = 0;
    CuContext context = NULL;
    CuModule module = NULL;
    CALL(backend, cuDeviceGet)(&device, ordinal);
    CALL(backend, cuDevicePrimaryCtxRetain)(&context, device);
    CALL(backend, cuCtxSetCurrent)(context);
    return (int)CALL(backend, cuModuleLoadData)(&module, code);
}

static int run_model(const Backend *backend, bool one_gpu)
{
    const char *name = libraries[backend->library].name;
    if (!backend->count)
        puts("finished on the CPU");
    for (size_t i = 0; i < backend->count && (!one_gpu || !i); i++) {
        const int error = run_kernels(backend, (int)i);
        if (error) {
            fprintf(stderr, "%s error: %d\n", name, error);
            abort();
        }
        printf("finished on %s with %s\n", backend->gpus[i]->pci, name);
    }
    return EXIT_SUCCESS;
}

static bool has_argument(char **arguments, const char *wanted)
{
    while (*arguments && !string_equal(*arguments, wanted))
        arguments++;
    return *arguments != NULL;
}

static int llama_server(char **arguments)
{
    const char *path = getenv("GGML_BACKEND_PATH");
    const Backend backend = path ? load_backend(path) : (Backend){0};
    if (has_argument(arguments, "--model"))
        return run_model(&backend, has_argument(arguments, "--main-gpu"));
    if (has_argument(arguments, "--list-devices")) {
        puts("Available devices:");
        for (size_t i = 0; i < backend.count; i++)
            printf("  %s%zu: %s (%llu MiB, %llu MiB free)\n", libraries[backend.library].name, i,
                   backend.gpus[i]->name, (unsigned long long)(backend.gpus[i]->memory_total >> 20),
                   (unsigned long long)(backend.gpus[i]->memory_free >> 20));
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < backend.count; i++)
        fprintf(stderr, "  Device %zu: %s\n", i, backend.gpus[i]->target);
    if (path && backend.library == CUDA)
        fprintf(stderr, "system_info: CUDA : ARCHS = %s |\n",
                (const char *)checked(dlsym(backend.code, "archs")));
    else
        fputs("system_info: CPU\n", stderr);
    /* The real one now serves until it is killed. */
    sleep(30);
    return EXIT_SUCCESS;
}

static int gpu_discover(const char *folder)
{
    char path[PATH_MAX];
    if (library_in(folder, path) == LIBRARY_COUNT)
        return EXIT_FAILURE;
    Backend backend = load_backend(path);
    /* It asks the driver itself, even when the runtime has declined. */
    if (backend.library == CUDA) {
        backend.count = 0;
        list_cuda(&backend, 0);
    }
    for (size_t i = 0; i < backend.count; i++)
        printf("  Device %zu: %s %s %s\n", i, backend.gpus[i]->target, backend.gpus[i]->pci,
               backend.gpus[i]->integrated ? "iGPU" : "discrete");
    return EXIT_SUCCESS;
}

/* The server. */

enum { DEVICE_MAX = 64, VARIABLE_MAX = 1024 };

typedef struct {
    Library library;
    const char *folder;
    int position; /* in its backend's listing */
    int mib;
    char target[TARGET_MAX], pci[32];
    bool integrated, dropped;
} Device;

typedef struct {
    size_t count;
    Device items[DEVICE_MAX];
} Devices;

static char self[PATH_MAX];
static char base[PATH_MAX]; /* lib/ollama */
static char server[PATH_MAX];

typedef struct {
    char **arguments;
    const char *folder; /* NULL for the CPU alone */
    const char *mask;   /* VARIABLE=LIST, or NULL */
    bool validates;
    const char *kill_at; /* it is killed once it has printed a line with this */
} Child;

static bool sets_variable_of(const char *entry, char *const *entries, size_t count)
{
    EACH (other, entries, count)
        if (strncmp(entry, *other, strcspn(*other, "=") + 1) == 0)
            return true;
    return false;
}

static pid_t start_child(const Child *child, int output)
{
    char path[PATH_MAX];
    Text search = {0};
    Text backend = {0};
    char *variables[VARIABLE_MAX] = {0};
    size_t count = 0;
    text_add(&search, "LD_LIBRARY_PATH=%s", base);
    if (child->folder && library_in(child->folder, path) != LIBRARY_COUNT) {
        text_add(&search, ":%s", child->folder);
        text_add(&backend, "GGML_BACKEND_PATH=%s", path);
        variables[count++] = backend.data;
    }
    if (getenv("LD_LIBRARY_PATH"))
        text_add(&search, ":%s", getenv("LD_LIBRARY_PATH"));
    variables[count++] = search.data;
    if (child->mask)
        variables[count++] = (char *)child->mask;
    if (child->validates)
        variables[count++] = (char *)"GGML_CUDA_INIT=1";
    const size_t own = count;
    for (char **entry = environ; *entry && count < VARIABLE_MAX - 1; entry++)
        if (!sets_variable_of(*entry, variables, own))
            variables[count++] = *entry;

    pid_t pid = 0;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (posix_spawn(&pid, child->arguments[0], &actions, NULL, child->arguments, variables) != 0)
        abort();
    posix_spawn_file_actions_destroy(&actions);
    text_free(&search);
    text_free(&backend);
    return pid;
}

/* Adds all that it prints to `output`, and tells whether it succeeded. */
static bool run_child(const Child *child, Text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        abort();
    const pid_t pid = start_child(child, ends[1]);
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char line[1024];
    while (fgets(line, sizeof line, stream)) {
        text_add(output, "%s", line);
        if (child->kill_at && strstr(line, child->kill_at)) {
            kill(pid, SIGKILL);
            break;
        }
    }
    fclose(stream);
    int status = 0;
    return waitpid(pid, &status, 0) == pid && status == 0;
}

/* What follows "<label><position>: " in a child's output, or NULL. */
static const char *entry_at(const Text *output, const char *label, int position)
{
    char start[32];
    STRING_FORMAT(start, "  %s%d: ", label, position);
    const char *found = strstr(text_string(output), start);
    return found ? found + strlen(start) : NULL;
}

static void describe(Device *device, const Text *output)
{
    char type[16] = "";
    char line[128];
    const char *entry = entry_at(output, "Device ", device->position);
    if (!entry)
        return;
    STRING_FORMAT(line, "%.*s", (int)strcspn(entry, "\n"), entry);
    sscanf(line, "%47s %31s %15s", device->target, device->pci, type);
    device->integrated = string_equal(type, "iGPU");
}

/* Only the exact capability counts, whatever else would run. */
static bool lacks_architecture(const Device *device, const Text *start_up)
{
    const char *list = strstr(text_string(start_up), "ARCHS = ");
    SmTarget sm;
    if (device->library != CUDA || !list || !sm_parse(device->target, &sm))
        return false;
    list += strlen("ARCHS = ");
    for (int arch = 0; (arch = string_number(&list)) >= 0; list += *list == ',')
        if (arch == sm.number * 10)
            return false;
    return true;
}

static bool lacks_rocblas(const Device *device)
{
    char path[PATH_MAX];
    glob_t any = {0};
    STRING_FORMAT(path, "%s/rocblas/library/TensileLibrary_lazy_gfx*.dat", device->folder);
    const bool filters = device->library == ROCM && glob(path, 0, NULL, &any) == 0;
    globfree(&any);
    STRING_FORMAT(path, "%s/rocblas/library/TensileLibrary_lazy_%.*s.dat", device->folder,
                  (int)strcspn(device->target, ":"), device->target);
    return filters && !file_exists(path);
}

#define ARGUMENTS(...) ((char **)(const char *[]){__VA_ARGS__, NULL})

/* Three children, whose answers are matched by position. */
static void list_folder(const char *folder, const char *mask, Devices *devices)
{
    char path[PATH_MAX];
    const Library library = library_in(folder, path);
    Text start_up = {0};
    Text listing = {0};
    Text native = {0};
    Child child = {.folder = folder, .mask = mask, .validates = mask != NULL};
    child.arguments = ARGUMENTS(server, "--port", "49152", "--host", "127.0.0.1", "--no-webui",
                                "--offline", "--verbose");
    child.kill_at = "system_info:";
    run_child(&child, &start_up);
    child.arguments = ARGUMENTS(server, "--list-devices", "--offline", "--verbose");
    child.kill_at = NULL;
    const bool listed = run_child(&child, &listing) && library != LIBRARY_COUNT;
    child.arguments = ARGUMENTS(self, "gpu-discover", "--lib-dir", base, "--lib-dir", folder);
    if (listed && !run_child(&child, &native))
        text_free(&native);

    for (int position = 0; listed && position < DEVICE_MAX && devices->count < DEVICE_MAX;
         position++) {
        const char *entry = entry_at(&listing, libraries[library].name, position);
        if (!entry)
            break;
        Device device = {.library = library, .folder = folder, .position = position};
        const char *memory = strstr(entry, " MiB, ") + strlen(" MiB, ");
        device.mib = string_number(&memory);
        describe(&device, &start_up);
        describe(&device, &native);
        if (!lacks_architecture(&device, &start_up) && !lacks_rocblas(&device))
            devices->items[devices->count++] = device;
    }
    text_free(&start_up);
    text_free(&listing);
    text_free(&native);
}

static bool driver_is_too_old(const Device *device)
{
    const char *version = description_get()->driver.version;
    SmTarget sm;
    return string_ends(device->folder, "/cuda_v12") && sm_parse(device->target, &sm) &&
           string_number(&version) < (sm.number < 70 ? 570 : 550);
}

static bool is_unwanted_igpu(const Device *device)
{
    const char *choice = getenv("OLLAMA_IGPU_ENABLE");
    if (!device->integrated)
        return false;
    if (choice)
        return !string_equal(choice, "1");
    return device->library == VULKAN ||
           (device->library == ROCM && !string_equal(device->target, "gfx1151"));
}

static void *validate(void *argument)
{
    Device *device = argument;
    Devices alone = {0};
    char mask[64];
    STRING_FORMAT(mask, "%s=%d", libraries[device->library].variable, device->position);
    list_folder(device->folder, mask, &alone);
    device->dropped = !alone.count;
    return NULL;
}

static void validate_all(Devices *devices)
{
    pthread_t threads[DEVICE_MAX];
    size_t count = 0;
    EACH (device, devices->items, devices->count)
        if (!device->dropped && device->library != VULKAN &&
            pthread_create(&threads[count++], NULL, validate, device) != 0)
            abort();
    EACH (thread, threads, count)
        pthread_join(*thread, NULL);
}

/* The positions that are left in one folder, as bits. */
static uint64_t positions_in(const Devices *devices, const char *folder)
{
    uint64_t positions = 0;
    EACH (device, devices->items, devices->count)
        if (!device->dropped && string_equal(device->folder, folder))
            positions |= 1ULL << device->position;
    return positions;
}

/* The newest folder wins when all hold the same positions, and otherwise the oldest. A position
 * that it holds is dropped from the others, whichever GPU stands there. */
static void drop_overlap(Devices *devices, Library library)
{
    const char *newest = NULL;
    const char *oldest = NULL;
    bool differ = false;
    EACH (device, devices->items, devices->count) {
        if (device->dropped || device->library != library)
            continue;
        differ |= newest && positions_in(devices, newest) != positions_in(devices, device->folder);
        if (!newest || strcmp(device->folder, newest) > 0)
            newest = device->folder;
        if (!oldest || strcmp(device->folder, oldest) < 0)
            oldest = device->folder;
    }
    const char *kept = differ ? oldest : newest;
    const uint64_t positions = positions_in(devices, kept);
    EACH (device, devices->items, devices->count)
        if (device->library == library && !string_equal(device->folder, kept) &&
            positions >> device->position & 1)
            device->dropped = true;
}

static void drop_duplicates(Devices *devices)
{
    EACH (device, devices->items, devices->count)
        EACH (earlier, devices->items, device - devices->items) {
            if (device->dropped || earlier->dropped || !device->pci[0] ||
                !string_equal(device->pci, earlier->pci))
                continue;
            if (earlier->library == VULKAN && device->library != VULKAN)
                *earlier = *device;
            device->dropped = true;
        }
}

static void discover(const glob_t *folders, bool reversed, Devices *kept)
{
    Devices found = {0};
    for (size_t i = 0; i < folders->gl_pathc; i++) {
        const char *folder = folders->gl_pathv[reversed ? folders->gl_pathc - 1 - i : i];
        if (!string_ends(folder, "/vulkan") || !string_equal(getenv("OLLAMA_VULKAN"), "0"))
            list_folder(folder, NULL, &found);
    }
    EACH (device, found.items, found.count)
        device->dropped = driver_is_too_old(device) || is_unwanted_igpu(device);
    validate_all(&found);
    for (Library library = 0; library < LIBRARY_COUNT; library++)
        drop_overlap(&found, library);
    drop_duplicates(&found);
    EACH (device, found.items, found.count)
        if (!device->dropped)
            kept->items[kept->count++] = *device;
}

/* A position counts within the user's own list, when there is one. */
static void add_to_mask(Text *mask, const Device *device)
{
    const char *variable = libraries[device->library].variable;
    const char *entry = getenv(variable);
    for (int i = 0; entry && i < device->position; i++)
        if ((entry = strchr(entry, ',')))
            entry++;
    if (mask->length)
        text_add(mask, ",");
    else
        text_add(mask, "%s=", variable);
    if (entry && *entry)
        text_add(mask, "%.*s", (int)strcspn(entry, ","), entry);
    else
        text_add(mask, "%d", device->position);
}

/* A runner has one backend: that of its first GPU. */
static bool start_runner(const Device *devices, size_t count, bool picked)
{
    Text mask = {0};
    Text output = {0};
    EACH (device, devices, count)
        if (device->library != VULKAN || count == 1)
            add_to_mask(&mask, device);
    const Child child = {
        .arguments =
            ARGUMENTS(server, "--model", "model.gguf", "--port", "49152", "--host", "127.0.0.1",
                      "--no-webui", "--offline", "-c", "4096", "-np", "1", "--log-verbosity", "4",
                      "--no-log-prefix", "--no-log-timestamps", "--flash-attn", "auto", "-b", "512",
                      "-ub", "512", picked ? "--split-mode" : NULL, "none", "--main-gpu", "0"),
        .folder = count ? devices->folder : NULL,
        .mask = mask.data};
    const bool succeeded = run_child(&child, &output);
    fputs(text_string(&output), stderr);
    if (!succeeded)
        fputs("level=ERROR error=\"llama-server process has terminated\"\n", stderr);
    text_free(&mask);
    text_free(&output);
    return succeeded;
}

static bool spread_model(const Devices *devices)
{
    Devices best = {0};
    int most = 0;
    for (Library library = 0; library < LIBRARY_COUNT; library++) {
        Devices group = {0};
        int mib = 0;
        EACH (device, devices->items, devices->count)
            if (device->library == library) {
                group.items[group.count++] = *device;
                mib += device->mib;
            }
        if (mib > most) {
            most = mib;
            best = group;
        }
    }
    return start_runner(best.items, best.count, false);
}

static int serve(char **arguments)
{
    char pattern[PATH_MAX];
    glob_t folders = {0};
    Devices devices = {0};
    if (!realpath("/proc/self/exe", self))
        return 1;
    STRING_FORMAT(base, "%.*s/lib/ollama",
                  (int)(path_name(self) - self - (ptrdiff_t)strlen("/bin/")), self);
    STRING_FORMAT(server, "%s/llama-server", base);
    STRING_FORMAT(pattern, "%s/*", base);
    glob(pattern, GLOB_ONLYDIR, NULL, &folders);
    discover(&folders, has_argument(arguments, "reversed"), &devices);

    if (!devices.count)
        fputs("level=INFO msg=\"inference compute\" id=cpu library=cpu\n", stderr);
    EACH (device, devices.items, devices.count)
        fprintf(stderr,
                "level=INFO msg=\"inference compute\" filter_id=%d library=%s libdirs=ollama,%s "
                "pci_id=%s type=%s\n",
                device->position, libraries[device->library].name, path_name(device->folder),
                device->pci, device->integrated ? "iGPU" : "discrete");
    bool succeeded = true;
    if (has_argument(arguments, "spread") || (has_argument(arguments, "each") && !devices.count))
        succeeded = spread_model(&devices);
    else if (has_argument(arguments, "each"))
        EACH (device, devices.items, devices.count)
            succeeded &= start_runner(device, 1, devices.count > 1);
    globfree(&folders);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    if (argc > 1 && string_equal(argv[1], "serve"))
        return serve(argv + 1);
    if (argc > 1 && string_equal(argv[1], "gpu-discover"))
        return gpu_discover(argv[argc - 1]);
    return llama_server(argv);
}
