/* Manners towards the host program. The shim has no constructor: everything starts on first use. */
#pragma once

#include "core/settings.h"

#include <stdatomic.h>

/* This model neither allocates nor calls the dynamic loader. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* False when gpuguard is off, and in a setuid process. */
bool host_is_watched(void);
Mode host_mode(void);

/* Brackets the shim's own work, which must not change errno or be a cancellation point. */
typedef struct {
    int error, cancel_state;
} Intrusion;
Intrusion host_enter(void);
void host_leave(Intrusion intrusion);

/* Starts as {0}. A forked child takes over a lock that a thread of its parent held. */
typedef struct {
    atomic_int owner;
} Lock;
/* False after 15 s. The holder may be inside a driver that waits for the dynamic loader, which this
 * thread may hold; the caller must then go on without what the lock guards. */
bool lock_take(Lock *lock);
void lock_release(Lock *lock);

/* True the first time that this process, as apart from one it was forked from, passes `key`. */
bool host_first_time(uint64_t key);
