/* `intermediate` and `start_program` run in the host's memory, on the calling thread's TLS, while
 * that thread goes on. So they make raw system calls only, and nothing here relies on errno.
 * They must not enter the loader either: helper_start has bound `syscall` and `raw_clone` by then.
 */
#include "guard/spawn.h"

#include "guard/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Sanitizers intercept `clone` and take it for a fork. */
extern int raw_clone(int (*run)(void *), void *stack, int flags, void *argument,
                     ...) __asm__("__clone") __attribute__((weak));

enum { STACK_SIZE = 64 << 10, SIGNAL_STOP = SIGUSR1, KILL_WAIT_MS = 1000, EXIT_ABORTED = 2 };

struct Helper {
    _Alignas(16) char intermediate_stack[STACK_SIZE];
    _Alignas(16) char program_stack[STACK_SIZE];
    char *const *argv, *const *envp;
    int socket;
    pid_t host, intermediate;
};

#define SIGNAL_BIT(signal) (1ULL << ((signal)-1))

static void set_signal_mask(uint64_t mask, uint64_t *old)
{
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, old, sizeof mask);
}

/* close_range would be shorter, but seccomp filters older than it kill the caller. */
static void close_all_but(int kept)
{
    const long folder = syscall(SYS_openat, AT_FDCWD, "/proc/self/fd", O_RDONLY | O_DIRECTORY);
    _Alignas(struct dirent64) char block[512];
    for (long size = 0; (size = syscall(SYS_getdents64, folder, block, sizeof block)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(void *)(block + at);
            long fd = 0;
            for (const char *digit = entry->d_name; *digit; digit++)
                fd = fd * 10 + (*digit - '0');
            if (entry->d_name[0] != '.' && fd != kept && fd != folder)
                syscall(SYS_close, fd);
            at += entry->d_reclen;
        }
    syscall(SYS_close, folder);
}

static int start_program(void *argument)
{
    const Helper *helper = argument;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
    set_signal_mask(0, NULL);
    syscall(SYS_execve, helper->argv[0], helper->argv, helper->envp);
    return 127;
}

static int intermediate(void *argument)
{
    Helper *helper = argument;
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGNAL_STOP, 0, 0, 0);
    if (syscall(SYS_getppid) != helper->host)
        return 1;
    /* None of the host's handlers may run here, and an ignored SIGCHLD would lose the helper. */
    const uint64_t default_action[4] = {0};
    for (int signal = 1; signal < NSIG; signal++)
        if (signal != SIGKILL && signal != SIGSTOP)
            syscall(SYS_rt_sigaction, signal, default_action, NULL, sizeof(uint64_t));

    if (helper->socket == HELPER_SOCKET)
        syscall(SYS_fcntl, HELPER_SOCKET, F_SETFD, 0);
    else
        syscall(SYS_dup3, helper->socket, HELPER_SOCKET, 0);
    close_all_but(HELPER_SOCKET);
    for (int stream = 0; stream < HELPER_SOCKET; stream++)
        syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);

    const pid_t program = raw_clone(start_program, helper->program_stack + STACK_SIZE,
                                    CLONE_VM | CLONE_VFORK | SIGCHLD, helper);
    syscall(SYS_close, HELPER_SOCKET);
    const uint64_t awaited = SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGNAL_STOP);
    int status = 0;
    while (program > 0 && syscall(SYS_wait4, program, &status, WNOHANG, NULL) == 0)
        if (syscall(SYS_rt_sigtimedwait, &awaited, NULL, NULL, sizeof awaited) == SIGNAL_STOP)
            syscall(SYS_kill, program, SIGKILL);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT ? EXIT_ABORTED : 0;
}

static bool is_under_valgrind(void)
{
    const char *preloads = getenv("LD_PRELOAD");
    return preloads && strstr(preloads, "/vgpreload_core-");
}

Helper *helper_start(char *const argv[], char *const envp[], int *socket)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return NULL;
    Helper *helper = mmap(NULL, sizeof *helper, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (helper != MAP_FAILED) {
        helper->argv = argv;
        helper->envp = envp;
        helper->socket = ends[1];
        helper->host = getpid();
        const int sharing = is_under_valgrind() ? 0 : CLONE_VM;
        uint64_t mask = 0;
        set_signal_mask(UINT64_MAX, &mask);
        helper->intermediate =
            raw_clone(intermediate, helper->intermediate_stack + STACK_SIZE, sharing, helper);
        set_signal_mask(mask, NULL);
        if (helper->intermediate < 0)
            munmap(helper, sizeof *helper);
        else
            *socket = ends[0];
    }
    close(ends[1]);
    if (*socket == ends[0])
        return helper;
    close(ends[0]);
    return NULL;
}

static bool reap(pid_t pid, int patience_ms, int *status)
{
    const int64_t deadline = clock_monotonic_us() + (int64_t)patience_ms * 1000;
    while (syscall(SYS_wait4, pid, status, WNOHANG | __WCLONE, NULL) == 0) {
        if (clock_monotonic_us() >= deadline)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}

bool helper_stop(Helper *helper, int socket, int grace_ms)
{
    /* A child that the host forked meanwhile holds a copy, so closing alone would not be seen. */
    shutdown(socket, SHUT_RDWR);
    close(socket);
    int status = 0;
    if (!reap(helper->intermediate, grace_ms, &status)) {
        kill(helper->intermediate, SIGNAL_STOP);
        if (!reap(helper->intermediate, KILL_WAIT_MS, &status))
            return false; /* stuck in the kernel driver; the intermediate still needs its stack */
    }
    munmap(helper, sizeof *helper);
    return WIFEXITED(status) && WEXITSTATUS(status) == EXIT_ABORTED;
}
