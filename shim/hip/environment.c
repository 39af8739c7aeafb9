#include "shim/hip/environment.h"

#include "core/text.h"
#include "shim/host/birth.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The place of the variable that `assignment` sets. */
static char **find(char **variables, const char *assignment)
{
    const size_t length = strcspn(assignment, "=") + 1;
    for (char **variable = variables; variable && *variable; variable++)
        if (strncmp(*variable, assignment, length) == 0)
            return variable;
    return NULL;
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
    char **place = find(environ, assignment);
    return place && strlen(*place) >= strlen(assignment) && is_writable(*place);
}

static void replace(char **place, char *original, char *copy)
{
    if (place)
        __atomic_compare_exchange_n(place, &original, copy, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
}

void environment_overwrite(const char *assignment)
{
    static char *kept __attribute__((used)); /* so that a leak checker has nothing to report */
    char **place = environment_can_overwrite(assignment) ? find(environ, assignment) : NULL;
    char *copy = place ? strdup(*place) : NULL;
    if (!copy)
        return;
    char *original = *place;
    kept = copy;
    replace(place, original, copy);
    /* After a setenv, the array that `main` was given is another, and a child may be given that. */
    replace(find(host_first_variables(), assignment), original, copy);
    string_copy(original, strlen(assignment) + 1, assignment);
}
