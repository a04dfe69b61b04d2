/* Spin locks and a shared counter. The search holds a lock for far less time than it takes to
 * put a thread to sleep. */
#ifndef SEARCH_LOCKS_H
#define SEARCH_LOCKS_H

#include <stdint.h>

#ifdef _WIN32
__declspec(dllimport) int __stdcall SwitchToThread(void);
#define yield_core() SwitchToThread()
#else
#include <sched.h>
#define yield_core() sched_yield()
#endif

#ifdef _MSC_VER
#include <intrin.h>
#define LOCK_SWAP(lock, value) _InterlockedExchange(&(lock)->held, value)
#define LOCK_RELEASE(lock) LOCK_SWAP(lock, 0)
#define atomic_add(counter, change) (_InterlockedExchangeAdd64(counter, change) + (change))
#else
#define LOCK_SWAP(lock, value) __atomic_exchange_n(&(lock)->held, value, __ATOMIC_ACQUIRE)
#define LOCK_RELEASE(lock) __atomic_store_n(&(lock)->held, 0, __ATOMIC_RELEASE)
#define atomic_add(counter, change) __atomic_add_fetch(counter, change, __ATOMIC_RELAXED)
#endif

#define SPINS_BEFORE_YIELDING 20000

typedef struct {
    volatile long held;
    char rest_of_cache_line[64 - sizeof(long)];
} Lock;

static inline void acquire(Lock *lock) {
    while (LOCK_SWAP(lock, 1))
        for (int spins = 0; lock->held; spins += spins < SPINS_BEFORE_YIELDING)
            if (spins == SPINS_BEFORE_YIELDING) yield_core(); /* the holder may need this core */
}

static inline void release(Lock *lock) { LOCK_RELEASE(lock); }

#endif
