#include "support/support.h"

#include "core/pool.h"
#include "core/progress.h"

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

/* Two tasks can only get past this if they run at once. */
static void meet(atomic_int *arrivals)
{
    ++*arrivals;
    while (*arrivals < 2)
        continue;
}

static ps_status_t meet_and_check_signals(void *arrivals, size_t index, size_t worker)
{
    (void)index;
    meet(arrivals);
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

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
static volatile sig_atomic_t handled;

static void handle(int number)
{
    handled = number;
}

static ps_status_t meet_and_crash(void *arrivals, size_t index, size_t worker)
{
    (void)index;
    meet(arrivals);
    for (size_t i = 0; worker > 0 && i < COUNT_OF(crashes); i++) {
        void (*before)(int) = signal(crashes[i], handle);
        raise(crashes[i]);
        signal(crashes[i], before);
        if (handled != crashes[i])
            return psi_fail(PS_EINVAL, "signal %d was not delivered", crashes[i]);
    }
    return PS_OK;
}

START_TEST(a_crash_on_a_worker_reaches_the_hosts_handler)
{
    psi_pool_t *pool = NULL;
    atomic_int arrivals = 0;
    assert_ok(psi_pool_resize(&pool, 2));
    assert_ok(psi_pool_run(pool, 2, meet_and_crash, &arrivals));
    psi_pool_destroy(pool);
}
END_TEST

typedef struct {
    atomic_int arrivals, reports;
    int answer;
} relay_t;

static int answer_for_relay(double fraction, void *user)
{
    (void)fraction;
    relay_t *relay = user;
    relay->reports++;
    return relay->answer;
}

/* The caller's own task ends at once, so it can only report while it waits for this one. */
static ps_status_t poll_on_worker(void *context, size_t index, size_t worker)
{
    (void)index;
    relay_t *relay = context;
    meet(&relay->arrivals);
    for (int heard = 0; worker > 0 && (relay->answer < 0 || heard < 3);) {
        heard += relay->reports > 0;
        PSI_TRY(psi_poll());
        outwait_a_report();
    }
    return PS_OK;
}

static ps_status_t run_watched(psi_pool_t *pool, int answer)
{
    relay_t relay = {.answer = answer};
    psi_progress_t progress = {answer_for_relay, .user = &relay};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    return psi_pool_run(pool, 2, poll_on_worker, &relay);
}

START_TEST(workers_abandon_a_job_for_a_failure_but_not_for_a_stop)
{
    psi_pool_t *pool = NULL;
    assert_ok(psi_pool_resize(&pool, 2));
    assert_fails(run_watched(pool, -7), PS_ECALLBACK, "progress callback returned -7");
    assert_ok(run_watched(pool, 1));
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
               workers_abandon_a_job_for_a_failure_but_not_for_a_stop,
               too_many_threads_keep_the_old_pool)

REGISTER_TESTS(worker_signals, a_crash_on_a_worker_reaches_the_hosts_handler)
