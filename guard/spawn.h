/* Starts a helper that the host cannot see through `wait` or SIGCHLD, whatever it has set.
 *
 * The helper's parent is an intermediate cloned with exit signal 0. That never calls exec, which
 * would reset the signal, and it reaps the helper. It shares the host's memory, so starting it
 * costs the same however large the host is. valgrind ends a host that clones so, and
 * there it is a copy. */
#pragma once

#include "core/base.h"

/* Where the helper finds its socket. Its standard streams are /dev/null. */
enum { HELPER_SOCKET = 3 };

typedef struct Helper Helper;

/* `argv` and `envp` must last until helper_stop. Gives the host's end of a SEQPACKET socket. */
Helper *helper_start(char *const argv[], char *const envp[], int *socket);
/* Closes the socket, waits up to `grace_ms` for the helper to end, and then kills it.
 * Returns whether it ended by SIGABRT. */
bool helper_stop(Helper *helper, int socket, int grace_ms);
