/* The linker sends the library's calls to the __wrap_ functions, whose names it dictates. */
#include "host/wrappers.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

atomic_long countdown = -1, live_blocks, live_threads;
atomic_bool clock_races;

static bool fails_now(void)
{
    return atomic_fetch_sub(&countdown, 1) == 0;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(result, name, ...)        \
    result __real_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__); \
    result __wrap_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t size)
{
    return fails_now() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return fails_now() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t size)
{
    if (fails_now())
        return NULL;
    return block ? __real_realloc(block, size) : counted(__real_realloc(block, size));
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t size)
{
    int error = fails_now() ? ENOMEM : __real_posix_memalign(block, alignment, size);
    live_blocks += !error;
    return error;
}

WRAP(void, free, void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *argument)
{
    int error = fails_now() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
    live_threads += !error;
    return error;
}

WRAP(int, pthread_join, pthread_t thread, void **result)
{
    live_threads--;
    return __real_pthread_join(thread, result);
}

WRAP(int, clock_gettime, clockid_t clock, struct timespec *now)
{
    static atomic_long readings;
    int error = __real_clock_gettime(clock, now);
    if (clock_races && clock == CLOCK_MONOTONIC)
        now->tv_sec += ++readings;
    return error;
}
/* NOLINTEND(bugprone-reserved-identifier) */

#ifdef HAVE_KLU
#ifdef HAVE_SUITESPARSE_KLU_H
#include <suitesparse/klu.h>
#else
#include <klu.h>
#endif
#endif

void wrap_klu(void)
{
#if defined(HAVE_KLU) && SUITESPARSE_MAIN_VERSION < 7
    SuiteSparse_config.malloc_func = __wrap_malloc;
    SuiteSparse_config.calloc_func = __wrap_calloc;
    SuiteSparse_config.realloc_func = __wrap_realloc;
    SuiteSparse_config.free_func = __wrap_free;
#endif
}
