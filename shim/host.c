#include "shim/host.h"

#include "core/hash.h"
#include "guard/process.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

Mode host_mode(void)
{
    static _Atomic Mode mode = MODE_COUNT;
    if (mode == MODE_COUNT) {
        const int error = errno;
        mode = getauxval(AT_SECURE) ? MODE_OFF : settings_mode();
        errno = error;
    }
    return mode;
}

bool host_is_watched(void)
{
    return host_mode() != MODE_OFF;
}

Intrusion host_enter(void)
{
    Intrusion intrusion = {.error = errno};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &intrusion.cancel_state);
    return intrusion;
}

void host_leave(Intrusion intrusion)
{
    pthread_setcancelstate(intrusion.cancel_state, &intrusion.cancel_state);
    errno = intrusion.error;
}

bool lock_take(Lock *lock)
{
    const int self = getpid();
    const int64_t deadline = clock_monotonic_us() + 15000000;
    do {
        int owner = lock->owner;
        if (owner == self)
            syscall(SYS_futex, &lock->owner, FUTEX_WAIT_PRIVATE, self,
                    &(struct timespec){.tv_sec = 1}, NULL, 0);
        else if (atomic_compare_exchange_weak(&lock->owner, &owner, self))
            return true;
    } while (clock_monotonic_us() < deadline);
    return false;
}

void lock_release(Lock *lock)
{
    lock->owner = 0;
    syscall(SYS_futex, &lock->owner, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

bool host_first_time(uint64_t key)
{
    static _Atomic uint64_t seen[4096];
    key = hash_number(key, (uint64_t)getpid()) | 1;
    for (size_t step = 0; step < COUNT(seen); step++) {
        uint64_t held = 0;
        if (atomic_compare_exchange_strong(&seen[((key >> 20) + step) % COUNT(seen)], &held, key))
            return true;
        if (held == key)
            return false;
    }
    return false;
}
