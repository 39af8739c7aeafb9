#include "shim/environment.h"

#include "guard/process.h"
#include "shim/host.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

static struct {
    char *ours;       /* NULL when nothing is pushed */
    char *displaced;  /* the variable's old assignment, or NULL */
    char **old_array; /* when it had none: `environ` before, and with ours added */
    char **new_array;
} change;

/* The assignment that was last taken back. */
static struct {
    char *ours;
    pthread_t thread;
    int64_t when_us;
} retired;

enum { RECENT_US = 250000 };

static Lock lock;
static THREAD_LOCAL unsigned lock_depth;

bool environment_lock(void)
{
    if (!lock_depth && !lock_take(&lock))
        return false;
    lock_depth++;
    return true;
}

void environment_unlock(void)
{
    if (--lock_depth == 0)
        lock_release(&lock);
}

static size_t length_of(char *const *array)
{
    size_t length = 0;
    while (array && array[length])
        length++;
    return length;
}

/* The place of the variable that `assignment` sets. */
static char **find(const char *assignment)
{
    const size_t length = strcspn(assignment, "=") + 1;
    for (char **variable = environ; variable && *variable; variable++)
        if (strncmp(*variable, assignment, length) == 0)
            return variable;
    return NULL;
}

/* A copy of the environment without `dropped`, and with room for one more. */
static char **copy_without(const char *dropped)
{
    char *const *array = environ;
    const size_t length = length_of(array);
    char **copy = calloc(length + 2, sizeof *copy);
    for (size_t from = 0, to = 0; copy && from < length; from++)
        if (array[from] && array[from] != dropped)
            copy[to++] = array[from];
    return copy;
}

/* Keeps what was published reachable, so that a leak checker has nothing to report. */
static void retain(void *memory)
{
    static void **volatile retained;
    void **link = malloc(2 * sizeof *link);
    if (link) {
        link[0] = retained;
        link[1] = memory;
        retained = link;
    }
}

/* What pthread_atfork calls. Named here so that it can be weak: musl lacks it. */
extern int register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void),
                           void *module) __asm__("__register_atfork") __attribute__((weak));

static void watch_forks(void)
{
    register_atfork(NULL, NULL, environment_pop, NULL);
}

bool environment_push(const char *assignment)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);

    if (change.ours)
        return false;
    char **place = find(assignment);
    char **array = place ? NULL : copy_without(NULL);
    /* With room for the old value, which environment_disown_recent may write there. */
    const size_t size = strlen(assignment) + (place ? strlen(*place) : 0) + 1;
    char *ours = place || array ? malloc(size) : NULL;
    if (!ours) {
        free(array);
        return false;
    }
    string_copy(ours, size, assignment);
    retain(ours);
    change.displaced = place ? *place : NULL;
    change.old_array = environ;
    change.new_array = array;
    PUBLISH(change.ours, ours);
    if (place) {
        PUBLISH(*place, ours);
    } else {
        retain(array);
        array[length_of(array)] = ours;
        PUBLISH(environ, array);
    }
    return true;
}

/* Whether nobody has called setenv or unsetenv since the variable was added. */
static bool is_untouched(void)
{
    if (environ != change.new_array)
        return false;
    const size_t length = length_of(change.old_array);
    return length_of(environ) == length + 1 &&
           (!length || memcmp(environ, change.old_array, length * sizeof *environ) == 0);
}

void environment_pop(void)
{
    char **place = change.ours ? find(change.ours) : NULL;
    if (place && *place == change.ours) {
        if (change.displaced) {
            PUBLISH(*place, change.displaced);
        } else if (is_untouched()) {
            PUBLISH(environ, change.old_array);
        } else {
            char **array = copy_without(change.ours);
            retain(array);
            if (array)
                PUBLISH(environ, array);
        }
    }
    retired.ours = change.ours;
    retired.thread = pthread_self();
    retired.when_us = clock_monotonic_us();
    change.ours = NULL;
}

void environment_disown_recent(void)
{
    if (!retired.ours || pthread_equal(retired.thread, pthread_self()) ||
        clock_monotonic_us() - retired.when_us > RECENT_US)
        return;
    if (change.displaced)
        string_copy(retired.ours, strlen(change.displaced) + 1, change.displaced);
    else
        strchrnul(retired.ours, '=')[1] = '\0';
    retired.ours = NULL;
}

/* putenv may have been given a string constant. A read into it fails where a store would fault. */
static bool is_writable(char *string)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    const ssize_t size = (ssize_t)strlen(string);
    const bool writable =
        write(ends[1], string, (size_t)size) == size && read(ends[0], string, (size_t)size) == size;
    close(ends[0]);
    close(ends[1]);
    return writable;
}

bool environment_can_overwrite(const char *assignment)
{
    char **place = find(assignment);
    return place && strlen(*place) >= strlen(assignment) && is_writable(*place);
}

void environment_overwrite(const char *assignment)
{
    char **place = environment_can_overwrite(assignment) ? find(assignment) : NULL;
    char *copy = place ? strdup(*place) : NULL;
    if (!copy)
        return;
    char *original = *place;
    retain(copy);
    PUBLISH(*place, copy);
    string_copy(original, strlen(assignment) + 1, assignment);
}
