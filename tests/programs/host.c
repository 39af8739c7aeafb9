/* A CUDA driver-API program whose steps are its arguments, as in: host open=code.so init list load
 *
 * What follows a "--" is ignored.
 * Built three ways: looking the driver up, linked to it (DIRECT), and as a plugin of `loader`. */
#include "core/file.h"
#include "sim/cuda/driver.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct {
#define X(name, stem, level, parameters) CuResult(*name) parameters;
    SIM_DRIVER_CALLS(X)
#undef X
} cu;

static const char *route = "dlsym";
static const void *image;
static void *last_library;
static int status;

#ifndef DIRECT
static void *find(void *driver, const char *name, const char *stem, int level)
{
    void *found = NULL;
    __typeof__(cu.cuGetProcAddress) first = dlsym(driver, "cuGetProcAddress");
    __typeof__(cu.cuGetProcAddress_v2) second = dlsym(driver, "cuGetProcAddress_v2");
    if (string_equal(route, "proc-self")) {
        second("cuGetProcAddress", (void **)&first, 11030, 0, NULL);
        first("cuGetProcAddress", (void **)&second, 12000, 0);
    }
    if (string_equal(route, "proc1"))
        first(stem, &found, level, 0);
    else if (string_starts(route, "proc"))
        second(stem, &found, level, 2, NULL);
    else
        found = dlsym(string_equal(route, "default") ? RTLD_DEFAULT
                      : string_equal(route, "next")  ? RTLD_NEXT
                                                     : driver,
                      name);
    return found;
}
#endif

static void bind(void)
{
    if (cu.cuInit)
        return;
#ifdef DIRECT
#define X(name, stem, level, parameters) cu.name = name;
#else
    const bool global = string_equal(route, "default") || string_equal(route, "next");
    void *driver = dlopen("libcuda.so.1", RTLD_NOW | (global ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!driver) {
        printf("no driver\n");
        exit(0);
    }
#define X(name, stem, level, parameters) cu.name = find(driver, #name, #stem, level);
#endif
    SIM_DRIVER_CALLS(X)
#undef X
}

static void step_route(const char *value)
{
    route = value;
}

static void step_open(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        printf("cannot open: %s\n", dlerror());
        exit(1);
    }
    const void *code = dlsym(library, "gpu_code");
    image = code ? code : image;
    last_library = library;
}

static void step_file(const char *path)
{
    static Text content;
    content = (Text){0};
    file_read(path, MIB(1), &content);
    image = content.data;
}

static void step_init(const char *value)
{
    (void)value;
    bind();
    printf("init %d\n", cu.cuInit(0));
}

static int device_count(void)
{
    int count = 0;
    cu.cuDeviceGetCount(&count);
    return count;
}

static void step_list(const char *value)
{
    (void)value;
    printf("gpus:");
    for (int i = 0; i < device_count(); i++) {
        char name[64] = "";
        cu.cuDeviceGetName(name, sizeof name, i);
        printf(" %s", name);
    }
    printf("\n");
}

static CuKernel shared_kernel;

/* One kernel for every GPU, as cudart has it. */
static CuResult launch_shared(void)
{
    CuLibrary library = NULL;
    if (!shared_kernel &&
        cu.cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0) == CU_OK)
        cu.cuLibraryGetKernel(&shared_kernel, library, "gg_bump");
    return cu.cuLaunchKernel((CuFunction)shared_kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
}

static CuResult load_once(const char *how)
{
    CuModule module = NULL;
    CuLibrary library = NULL;
    CuKernel kernel = NULL;
    CuFunction function = NULL;
    CuLinkState link = NULL;
    void *cubin = NULL;
    size_t size = 0;
    CuResult result = CU_OK;
    if (!*how)
        return cu.cuModuleLoadData(&module, image);
    if (string_equal(how, "shared"))
        return launch_shared();
    if (string_equal(how, "ex"))
        return cu.cuModuleLoadDataEx(&module, image, 0, NULL, NULL);
    if (string_equal(how, "fat"))
        return cu.cuModuleLoadFatBinary(&module, image);
    if (string_equal(how, "null"))
        return cu.cuModuleLoadData(NULL, NULL);
    if (string_equal(how, "link")) {
        cu.cuLinkCreate_v2(0, NULL, NULL, &link);
        result = cu.cuLinkAddData_v2(link, 1, (void *)image, strlen(image) + 1, "k", 0, NULL, NULL);
        return result ? result : cu.cuLinkComplete(link, &cubin, &size);
    }
    if (how[0] == '/')
        return cu.cuModuleLoad(&module, how);
    result = how[0] == '@'
                 ? cu.cuLibraryLoadFromFile(&library, how + 1, NULL, NULL, 0, NULL, NULL, 0)
                 : cu.cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0);
    if (result || string_equal(how, "module"))
        return result ? result : cu.cuLibraryGetModule(&module, library);
    cu.cuLibraryGetKernel(&kernel, library, "gg_bump");
    for (int i = 0; !result && string_equal(how, "launch") && i < 100; i++)
        result = cu.cuLaunchKernel((CuFunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    return result || string_equal(how, "launch") ? result
                                                 : cu.cuKernelGetFunction(&function, kernel);
}

static CuResult enter_device(int device)
{
    CuContext context = NULL;
    const CuResult result = cu.cuDevicePrimaryCtxRetain(&context, device);
    return result ? result : cu.cuCtxSetCurrent(context);
}

static void step_load(const char *how)
{
    printf("load:");
    for (int i = 0; i < device_count(); i++) {
        CuResult result = enter_device(i);
        fflush(stdout);
        result = result ? result : load_once(how);
        printf(" %d", result);
        status |= result != CU_OK;
    }
    printf("\n");
}

static void step_relaunch(const char *value)
{
    (void)value;
    enter_device(0);
    printf("launch %d\n", launch_shared());
}

static void step_succeed(const char *value)
{
    (void)value;
    status = 0;
}

static void step_require(const char *path)
{
    status |= !file_exists(path);
}

static void step_vanish(const char *value)
{
    (void)value;
    _exit(status);
}

/* Takes every descriptor up to 15 for one file, in this very process. */
static void step_occupy(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    for (int fd = 3; fd < 16; fd++)
        dup2(file, fd);
}

static void step_alloc(const char *mib)
{
    void *memory = NULL;
    enter_device(0);
    printf("alloc %d\n", cu.cuMemAlloc_v2(&memory, MIB(strtoul(mib, NULL, 10))));
}

static void step_env(const char *name)
{
    printf("%s=%s\n", name, getenv(name) ? getenv(name) : "(unset)");
}

static void step_set(const char *assignment)
{
    static char *kept[16];
    static size_t count;
    putenv(kept[count++] = strdup(assignment));
}

static void step_shell(const char *command)
{
    const pid_t child = fork();
    if (child == 0) {
        execlp("sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    waitpid(child, NULL, 0);
}

/* The remaining steps run in the child. */
static void step_fork(const char *value)
{
    (void)value;
    const pid_t child = fork();
    if (child) {
        waitpid(child, NULL, 0);
        exit(0);
    }
}

static void step_nvrtc(const char *option)
{
    void *program = NULL;
    int (*create)(void **, const char *, const char *, int, void *, void *) =
        dlsym(RTLD_DEFAULT, "nvrtcCreateProgram");
    int (*compile)(void *, int, const char **) = dlsym(RTLD_DEFAULT, "nvrtcCompileProgram");
    create(&program, "__global__ void k() {}", "k.cu", 0, NULL, NULL);
    printf("nvrtc %d\n", compile(program, 1, &option));
}

static sigjmp_buf recovery;

static void recover(int signal)
{
    siglongjmp(recovery, signal);
}

static void report_and_exit(int signal, siginfo_t *info, void *context)
{
    _exit(signal == info->si_signo && context ? 42 : 1);
}

static void step_handler(const char *how)
{
    if (string_equal(how, "recover"))
        signal(SIGSEGV, recover);
    else
        sigaction(SIGSEGV,
                  &(struct sigaction){.sa_sigaction = report_and_exit, .sa_flags = SA_SIGINFO},
                  NULL);
}

static void step_fault(const char *value)
{
    (void)value;
    if (!sigsetjmp(recovery, 1))
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 0;
    printf("recovered\n");
}

/* Calls a function of the library that was opened last. */
static void step_call(const char *name)
{
    void (*function)(void) = dlsym(last_library, name);
    function();
}

static void step_repeat(const char *times)
{
    CuModule module = NULL;
    enter_device(0);
    for (long left = strtol(times, NULL, 10); left; left--)
        if (cu.cuModuleLoadData(&module, image) == CU_OK)
            cu.cuModuleUnload(module);
}

static void step_wait(const char *path)
{
    for (int waited = 0; waited < 30000 && !file_exists(path); waited++)
        usleep(1000);
}

static void step_raise(const char *signal)
{
    raise((int)strtol(signal, NULL, 10));
}

static void step_close(const char *value)
{
    (void)value;
    for (int fd = 3; fd < 256; fd++)
        close(fd);
}

static void step_lookup(const char *version)
{
    void *function = NULL;
    bind();
    cu.cuGetProcAddress_v2("cuInit", &function, (int)strtol(version, NULL, 10), 0, NULL);
}

static volatile sig_atomic_t child_signals;

static void count_signal(int signal)
{
    child_signals += signal == SIGCHLD;
}

static void step_sigchld(const char *how)
{
    signal(SIGCHLD, string_equal(how, "ignore") ? SIG_IGN : count_signal);
}

static void step_children(const char *value)
{
    (void)value;
    const bool none = waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD;
    printf("children: %s, %d signals\n", none ? "none" : "some", (int)child_signals);
}

static void *race_init(void *count)
{
    cu.cuInit(0);
    *(int *)count = device_count();
    return NULL;
}

/* Other threads read the environment, fork and wait for children all the while. */
static _Atomic bool racing;
static _Atomic int disturbances;

static void *bystander(void *unused)
{
    while (racing) {
        disturbances += getenv("GPUGUARD_SIM") == NULL;
        const pid_t child = fork();
        if (child == 0)
            _exit(getenv("CUDA_VISIBLE_DEVICES") != NULL);
        int outcome = 0;
        disturbances += wait(&outcome) != child || outcome != 0;
    }
    return unused;
}

static void step_race(const char *value)
{
    (void)value;
    pthread_t threads[65];
    int counts[64] = {0};
    bind();
    racing = true;
    pthread_create(&threads[64], NULL, bystander, NULL);
    for (int i = 0; i < 64; i++)
        pthread_create(&threads[i], NULL, race_init, &counts[i]);
    for (int i = 0; i < 64; i++) {
        pthread_join(threads[i], NULL);
        disturbances += counts[i] != counts[0];
    }
    racing = false;
    pthread_join(threads[64], NULL);
    printf("race: %d GPUs, %d disturbances\n", counts[0], disturbances);
}

EXPORT int main(int argc, char **argv)
{
#define STEP(name)         \
    {                      \
#name, step_##name \
    }
    static const struct {
        const char *name;
        void (*run)(const char *value);
    } steps[] = {STEP(route),    STEP(open),   STEP(file),  STEP(init),     STEP(list),
                 STEP(load),     STEP(alloc),  STEP(env),   STEP(set),      STEP(shell),
                 STEP(fork),     STEP(raise),  STEP(close), STEP(lookup),   STEP(sigchld),
                 STEP(children), STEP(race),   STEP(nvrtc), STEP(handler),  STEP(fault),
                 STEP(call),     STEP(repeat), STEP(wait),  STEP(relaunch), STEP(succeed),
                 STEP(require),  STEP(vanish), STEP(occupy)};
    for (int i = 1; i < argc && !string_equal(argv[i], "--"); i++) {
        const size_t length = strcspn(argv[i], "=");
        size_t step = 0;
        while (step < COUNT(steps) && (strlen(steps[step].name) != length ||
                                       strncmp(steps[step].name, argv[i], length) != 0))
            step++;
        if (step == COUNT(steps))
            return printf("unknown step %s\n", argv[i]);
        steps[step].run(argv[i] + length + (argv[i][length] == '='));
        fflush(stdout);
    }
    return status;
}
