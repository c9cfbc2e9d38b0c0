/* Each allocation and each thread creation fails in turn.  The linker sends the library's calls
 * to the __wrap_ functions, whose names it dictates. */
#include "support/support.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

ps_status_t shape_scenario(void);
ps_status_t billiard_scenario(void);
ps_status_t measure_scenario(void);
ps_status_t ode_scenario(void);
ps_status_t membrane_scenario(void);

static ps_status_t (*const scenarios[])(void) = {shape_scenario, billiard_scenario,
                                                 measure_scenario, ode_scenario, membrane_scenario};

static atomic_long countdown = -1, live_blocks, live_threads;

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
/* NOLINTEND(bugprone-reserved-identifier) */

#ifdef HAVE_KLU
#ifdef HAVE_SUITESPARSE_KLU_H
#include <suitesparse/klu.h>
#else
#include <klu.h>
#endif
#endif

/* KLU is a shared library, out of the linker's reach, but it takes allocation functions. */
static void wrap_klu(void)
{
#if defined(HAVE_KLU) && SUITESPARSE_MAIN_VERSION < 7
    SuiteSparse_config.malloc_func = __wrap_malloc;
    SuiteSparse_config.calloc_func = __wrap_calloc;
    SuiteSparse_config.realloc_func = __wrap_realloc;
    SuiteSparse_config.free_func = __wrap_free;
#endif
}

/* Returns whether the scenario got as far as that request. */
static bool run_with_failure(ps_status_t (*scenario)(void), long request)
{
    live_blocks = live_threads = 0;
    countdown = request;
    ps_status_t status = scenario();
    bool injected = atomic_exchange(&countdown, -1) < 0;

    assert_that(live_blocks == 0 && live_threads == 0,
                "failing request %ld left %ld blocks and %ld threads", request, (long)live_blocks,
                (long)live_threads);
    /* Success despite a failure is fine: KLU, for one, ignores a failure to shrink a block. */
    assert_that(status == PS_OK || (injected && (status == PS_ENOMEM || status == PS_ETHREAD)),
                "failing request %ld gave %s: %s", request, ps_status_name(status),
                ps_last_error());
    assert_that(status != PS_ENOMEM || strstr(ps_last_error(), "memory"),
                "failing request %ld gave the message \"%s\"", request, ps_last_error());
    return injected;
}

START_TEST(each_failure_is_reported_and_leaks_nothing)
{
    wrap_klu();
    long request = 0;
    while (run_with_failure(scenarios[_i], request))
        request++;
    ck_assert_int_gt(request, 3);
}
END_TEST

REGISTER_LOOPS(slow_allocation, COUNT_OF(scenarios), each_failure_is_reported_and_leaks_nothing)
