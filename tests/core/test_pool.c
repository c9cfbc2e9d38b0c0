#include "support/support.h"

#include "core/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum {
    TASKS = 500
};

static ps_status_t count_visit(void *visits, size_t index, size_t worker)
{
    ((int *)visits)[index]++;
    return worker < 4 ? PS_OK : PS_EINVAL;
}

START_TEST(every_task_runs_once_in_every_job)
{
    psi_pool_t *pool = NULL;
    int visits[TASKS] = {0};
    assert_ok(psi_pool_resize(&pool, (size_t)_i + 1));
    ck_assert_uint_eq(psi_pool_threads(pool), _i + 1);
    for (int job = 0; job < 200; job++)
        assert_ok(psi_pool_run(pool, TASKS, count_visit, visits));
    for (size_t i = 0; i < TASKS; i++)
        assert_that(visits[i] == 200, "task %zu ran %d times", i, visits[i]);
    psi_pool_destroy(pool);
}
END_TEST

static ps_status_t fail_from_seven(void *context, size_t index, size_t worker)
{
    (void)context, (void)worker;
    return index < 7 ? PS_OK : psi_fail(PS_ECALLBACK, "task %zu failed", index);
}

START_TEST(the_lowest_failure_reaches_the_caller)
{
    psi_pool_t *pool = NULL;
    assert_ok(psi_pool_resize(&pool, (size_t)_i + 1));
    for (int job = 0; job < 100; job++)
        assert_fails(psi_pool_run(pool, TASKS, fail_from_seven, NULL), PS_ECALLBACK, "task 7 ");
    psi_pool_destroy(pool);
}
END_TEST

REGISTER_LOOPS(pool_threads, 4, every_task_runs_once_in_every_job,
               the_lowest_failure_reaches_the_caller)

/* Two of these can only finish if they run at once. */
static ps_status_t meet_and_check_signals(void *arrivals, size_t index, size_t worker)
{
    (void)index;
    atomic_fetch_add((atomic_int *)arrivals, 1);
    while (atomic_load((atomic_int *)arrivals) < 2)
        continue;
    sigset_t blocked;
    pthread_sigmask(SIG_SETMASK, NULL, &blocked);
    return sigismember(&blocked, SIGUSR1) == (worker > 0) ? PS_OK : PS_EINVAL;
}

START_TEST(workers_run_beside_the_caller_with_signals_blocked)
{
    psi_pool_t *pool = NULL;
    atomic_int arrivals = 0;
    assert_ok(psi_pool_resize(&pool, 2));
    assert_ok(psi_pool_run(pool, 2, meet_and_check_signals, &arrivals));
    psi_pool_destroy(pool);
}
END_TEST

START_TEST(too_many_threads_keep_the_old_pool)
{
    psi_pool_t *pool = NULL;
    assert_ok(psi_pool_resize(&pool, 2));
    assert_fails(psi_pool_resize(&pool, PSI_MAX_THREADS + 1), PS_ELIMIT, "1024");
    ck_assert_uint_eq(psi_pool_threads(pool), 2);
    psi_pool_destroy(pool);
}
END_TEST

REGISTER_TESTS(worker_threads, workers_run_beside_the_caller_with_signals_blocked,
               too_many_threads_keep_the_old_pool)
