#include "core/system/system.h"

#ifndef _WIN32

#include "core/system/cgroup.h"

#include <math.h>
#include <physsim/core.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

size_t psi_usable_cores(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return (size_t)fmax(fmin((double)cores, ceil(psi_cgroup_limit("", PSI_CGROUP_CORES))), 1);
}

static double physical_memory(void)
{
#ifdef _SC_PHYS_PAGES
    long pages = sysconf(_SC_PHYS_PAGES);
    if (pages > 0)
        return (double)pages * (double)sysconf(_SC_PAGESIZE);
#endif
    return (double)PTRDIFF_MAX;
}

uint64_t ps_usable_memory(void)
{
    return (uint64_t)fmin(physical_memory(), psi_cgroup_limit("", PSI_CGROUP_BYTES));
}

int64_t psi_process_id(void)
{
    return getpid();
}

double psi_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool psi_environment_is(const char *name, const char *value)
{
    const char *found = getenv(name);
    return found && strcmp(found, value) == 0;
}

void *psi_aligned_bytes(size_t bytes)
{
    void *block;
    if (posix_memalign(&block, bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, bytes) != 0)
        return NULL;
#if defined(HAVE_MADVISE) && HAVE_DECL_MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE)
        madvise(block, bytes - bytes % HUGE_PAGE, MADV_HUGEPAGE); /* only a hint */
#endif
    return block;
}

void psi_free_aligned(void *block)
{
    free(block);
}

void *psi_map_code(const void *code, size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    memcpy(pages, code, bytes);
    if (mprotect(pages, bytes, PROT_READ | PROT_EXEC) == 0)
        return pages;
    psi_unmap_code(pages, bytes);
    return NULL;
}

void psi_unmap_code(void *pages, size_t bytes)
{
    munmap(pages, bytes);
}

/* A signal that is sent to the process belongs to the host's threads.  One that a worker raises
 * itself, as by a crash in a callback, must reach the host's handler: blocked, it kills at once. */
static void block_asynchronous_signals(sigset_t *saved)
{
    static const int synchronous[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof synchronous / sizeof *synchronous; i++)
        sigdelset(&blocked, synchronous[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, saved);
}

static void *run_thread(void *argument)
{
    const psi_thread_t *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

/* The new thread inherits the signal mask. */
int psi_start_thread(psi_thread_t *thread, void (*run)(void *), void *argument)
{
    *thread = (psi_thread_t){.run = run, .argument = argument};
    sigset_t saved;
    block_asynchronous_signals(&saved);
    int error = pthread_create(&thread->handle, NULL, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return error;
}

void psi_join_thread(psi_thread_t *thread)
{
    pthread_join(thread->handle, NULL);
}

void psi_init_mutex(psi_mutex_t *mutex)
{
    *mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void psi_init_condition(psi_condition_t *condition)
{
    *condition = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
}

void psi_destroy_mutex(psi_mutex_t *mutex)
{
    pthread_mutex_destroy(mutex);
}

void psi_destroy_condition(psi_condition_t *condition)
{
    pthread_cond_destroy(condition);
}

void psi_lock_mutex(psi_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
}

void psi_unlock_mutex(psi_mutex_t *mutex)
{
    pthread_mutex_unlock(mutex);
}

void psi_wake_all(psi_condition_t *condition)
{
    pthread_cond_broadcast(condition);
}

void psi_wait(psi_condition_t *condition, psi_mutex_t *mutex)
{
    pthread_cond_wait(condition, mutex);
}

bool psi_wait_for(psi_condition_t *condition, psi_mutex_t *mutex, double seconds)
{
    const int64_t second = 1000000000;
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    int64_t nanoseconds = due.tv_nsec + (int64_t)(seconds * (double)second);
    due.tv_sec += (time_t)(nanoseconds / second);
    due.tv_nsec = (long)(nanoseconds % second);
    return pthread_cond_timedwait(condition, mutex, &due) == 0;
}

#endif
