/* Does what has made preloads hang or break their hosts. It prints "fine" when all was as it should
 * be. Usage: hostile LIBRARY_WITH_CODE CASE [VALUE]. Built with PLUGIN, it is a library whose
 * constructor has another thread do the GPU work, and waits for that thread. */
#include "sim/cuda/driver.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const void *image;
static _Atomic bool stop;
static _Atomic int faults;

static void *work(void *unused)
{
    CuContext context = NULL;
    CuModule module = NULL;
    void *memory = NULL;
    void *function = NULL;
    faults += cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
              cuGetProcAddress_v2("cuModuleLoadData", &function, 12000, 0, NULL) ||
              cuModuleLoadData(&module, image) || cuModuleUnload(module) ||
              cuMemAlloc_v2(&memory, 64) || cuMemFree_v2(memory);
    return unused;
}

static pthread_t start_thread(void *(*run)(void *), size_t stack)
{
    pthread_attr_t attributes;
    pthread_t thread = 0;
    pthread_attr_init(&attributes);
    faults += stack && pthread_attr_setstacksize(&attributes, stack);
    faults += pthread_create(&thread, &attributes, run, NULL) != 0;
    return thread;
}

#ifdef PLUGIN
extern const char gpu_code[];

__attribute__((constructor)) static void work_in_a_thread(void)
{
    image = gpu_code;
    pthread_join(start_thread(work, 0), NULL);
    if (faults)
        exit(EXIT_FAILURE);
}
#else

static void constructor(const char *when)
{
    if (string_equal(when, "after-init"))
        faults += cuInit(0) != CU_OK;
    faults += !dlopen("./plugin.so", RTLD_NOW);
}

static void *keep_working(void *unused)
{
    while (!stop)
        work(NULL);
    return unused;
}

/* A child that hangs is ended by its alarm. */
static void forks(const char *deed)
{
    work(NULL);
    const pthread_t thread = start_thread(keep_working, 0);
    for (int i = 0; i < 1000 && !faults; i++) {
        int status = 0;
        if (fork() == 0) {
            alarm(5);
            if (string_equal(deed, "abort"))
                abort();
            _exit(!dlopen("libm.so.6", RTLD_NOW));
        }
        faults += wait(&status) < 0 || (status && WTERMSIG(status) != SIGABRT);
    }
    stop = true;
    pthread_join(thread, NULL);
}

static void ignore(int signal)
{
    (void)signal;
}

/* What is left there is then taken for the signal's information. */
__attribute__((noinline)) static void litter_the_stack(void)
{
    volatile char litter[1 << 16];
    for (size_t i = 0; i < sizeof litter; i++)
        litter[i] = 1;
}

/* `signal` drops SA_SIGINFO from the handler that it puts back. */
static void restored_handler(const char *name)
{
    const int number = string_equal(name, "ABRT") ? SIGABRT : SIGSEGV;
    work(NULL);
    signal(number, signal(number, ignore));
    kill(getpid(), 0); /* binding these later would tidy the stack */
    litter_the_stack();
    kill(getpid(), number);
}

static void *watch_children(void *unused)
{
    char *const argv[] = {"sh", "-c", "[ -z \"${CUDA_VISIBLE_DEVICES+set}\" ]", NULL};
    while (!stop) {
        pid_t child = 0;
        int status = 0;
        /* NOLINTNEXTLINE(cert-env33-c): that is the call under test */
        faults += system(argv[2]) != 0;
        faults += posix_spawn(&child, "/bin/sh", NULL, NULL, argv, environ) != 0 ||
                  waitpid(child, &status, 0) != child || status;
    }
    return unused;
}

static void *set_variables(void *unused)
{
    for (unsigned turn = 0; !stop; turn++) {
        const char *value = turn % 2 ? "a" : "b";
        setenv("STATE", value, 1);
        faults += !string_equal(getenv("STATE"), value);
    }
    return unused;
}

static void beside(const char *deed)
{
    setenv("STATE", "", 1);
    const pthread_t thread =
        start_thread(string_equal(deed, "spawn") ? watch_children : set_variables, 0);
    work(NULL);
    stop = true;
    pthread_join(thread, NULL);
}

static void small_stack(const char *kib)
{
    pthread_join(start_thread(work, KIB(strtoul(kib, NULL, 10))), NULL);
}

/* The data file gets descriptor 2. */
static void reused_stderr(const char *path)
{
    close(STDERR_FILENO);
    faults += open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) != STDERR_FILENO;
    work(NULL);
}

static void sandbox(const char *unused)
{
    static const unsigned forbidden[] = {SYS_clone, SYS_execve, SYS_socketpair, SYS_kill,
                                         SYS_wait4, SYS_waitid, SYS_clone3};
    struct sock_filter filter[2 * COUNT(forbidden) + 2] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    size_t count = 1;
    (void)unused;
    EACH (call, forbidden, COUNT(forbidden)) {
        filter[count++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, *call, 0, 1);
        filter[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS);
    }
    filter[count++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    faults += prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                    &(struct sock_fprog){(unsigned short)count, filter});
    work(NULL);
}

static void *churn(void *unused)
{
    while (!stop)
        dlclose(dlopen("./churn.so", RTLD_NOW));
    return unused;
}

/* Another thread loads and unloads a library all the while. */
static void unloading(const char *unused)
{
    (void)unused;
    const pthread_t threads[] = {start_thread(churn, 0), start_thread(churn, 0)};
    usleep(2000);
    work(NULL);
    stop = true;
    EACH (thread, threads, COUNT(threads))
        pthread_join(*thread, NULL);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const char *value);
    } cases[] = {{"constructor", constructor}, {"forks", forks},
                 {"signal", restored_handler}, {"beside", beside},
                 {"stack", small_stack},       {"stderr", reused_stderr},
                 {"sandbox", sandbox},         {"unloading", unloading}};
    if (argc < 3 || !(image = dlsym(dlopen(argv[1], RTLD_NOW), "gpu_code")))
        return 2;
    EACH (one, cases, COUNT(cases))
        if (string_equal(one->name, argv[2])) {
            one->run(argv[3]);
            puts(faults ? "disturbed" : "fine");
        }
    return 0;
}
#endif
