/* Prints what a program can notice of its surroundings. It must be the same under the shim.
 * With an argument it goes on to the driver, and pokes at the hooks. */
#include "core/cuda/types.h"
#include "core/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void print_folder(const char *path, bool names)
{
    Folder folder;
    folder_list(path, &folder);
    printf("%s: %zu", path, folder.count);
    for (size_t i = 0; names && i < folder.count; i++)
        printf(" %s", folder.entries[i]->d_name);
    printf("\n");
    folder_free(&folder);
}

static void print_signals(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    for (int signal = 1; signal < 32; signal++) {
        struct sigaction action;
        sigaction(signal, NULL, &action);
        printf("%d%d ", action.sa_handler == SIG_DFL, sigismember(&blocked, signal));
    }
    printf("\n");
}

static void look_up(void *handle, const char *name)
{
    errno = ENOLINK;
    const void *found = dlsym(handle, name);
    const int error = errno;
    const char *message = dlerror();
    printf("%s: %s, errno %s, %s\n", name, found ? "found" : "missing",
           found && error != ENOLINK ? "changed" : "kept", message ? message : "no message");
}

static void poke_driver(void *driver)
{
    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int (*get_address)(const char *, void **, int, uint64_t) = dlsym(driver, "cuGetProcAddress");
    int (*init)(unsigned) = dlsym(driver, "cuInit");
    int (*load)(CuModule *, const void *) = dlsym(driver, "cuModuleLoadData");
    void *function = NULL;
    CuModule module = NULL;
    printf("same pointer: %d\n", init == dlsym(driver, "cuInit"));
    printf("null: %d %d %d\n", get_version(NULL), get_address("cuInit", NULL, 12000, 0),
           get_address(NULL, &function, 12000, 0));
    printf("empty name: %d\n", get_address("", &function, 12000, 0));
    printf("newer call: %d\n", get_address("cuLibraryLoadData", &function, 12000, 0));
    printf("bad pointer: %d\n", load(&module, (const void *)16));
    errno = ENOLINK;
    const int result = init(0);
    printf("init: %d, errno %s, %s\n", result, errno == ENOLINK ? "kept" : "changed",
           dlerror() ? "message" : "no message");
    printf("null load: %d\n", load(NULL, NULL));
    print_folder("/proc/self/fd", true);
    print_folder("/proc/self/task", false);
}

int main(int argc, char **argv)
{
    static const char *const names[] = {"cuInit",
                                        "cuGetProcAddress_v2",
                                        "hsa_init",
                                        "hipMalloc",
                                        "nvrtcCompileProgram",
                                        "cudnnCreate",
                                        "cuserid",
                                        "hsearch",
                                        "dlsym",
                                        "c",
                                        ""};
    (void)argv;
    EACH (name, names, COUNT(names)) {
        look_up(RTLD_DEFAULT, *name);
        look_up(RTLD_NEXT, *name);
    }
    print_folder("/proc/self/fd", true);
    print_folder("/proc/self/task", false);
    print_signals();
    void *driver = argc > 1 ? dlopen("libcuda.so.1", RTLD_NOW) : NULL;
    EACH (name, names, driver ? COUNT(names) : 0)
        look_up(driver, *name);
    if (driver)
        poke_driver(driver);
    return 0;
}
