/* Whose calls the callback of ps_set_thread_progress() hears of, and what it may do. */
#include "host/wrappers.h"
#include "support/support.h"

#include <pthread.h>

/* A constructor that polls many times. */
static ps_status_t construct(void)
{
    ps_shape_t *shape;
    bool raced = atomic_exchange(&clock_races, true);
    ps_status_t status = ps_shape_create_regular_polygon(&shape, 1000, 1, 0, 0);
    clock_races = raced;
    ps_shape_destroy(shape);
    return status;
}

static void *construct_and_fail(void *unused)
{
    assert_ok(construct());
    assert_ok(ps_set_thread_progress(always_fail, NULL));
    assert_status(construct(), PS_ECALLBACK);
    return unused;
}

START_TEST(each_thread_has_its_own_callback)
{
    pthread_t thread;
    assert_ok(ps_set_thread_progress(always_stop, NULL));
    ck_assert_int_eq(pthread_create(&thread, NULL, construct_and_fail, NULL), 0);
    pthread_join(thread, NULL);
    assert_status(construct(), PS_STOPPED);
    assert_ok(ps_set_thread_progress(NULL, NULL));
    assert_ok(construct());
}
END_TEST

static int remove_itself(double fraction, void *reports)
{
    (void)fraction;
    ++*(int *)reports;
    assert_ok(ps_set_thread_progress(NULL, NULL));
    return 0;
}

START_TEST(the_callback_may_remove_itself)
{
    int reports = 0;
    assert_ok(ps_set_thread_progress(remove_itself, &reports));
    assert_ok(construct());
    ck_assert_int_eq(reports, 1);
}
END_TEST

static int construct_and_stop_at_second(double fraction, void *reports)
{
    (void)fraction;
    int report = ++*(int *)reports;
    assert_ok(construct());
    ck_assert_int_eq(*(int *)reports, report);
    return report == 2;
}

START_TEST(the_callback_does_not_hear_of_its_own_shapes)
{
    int reports = 0;
    assert_ok(ps_set_thread_progress(construct_and_stop_at_second, &reports));
    assert_status(construct(), PS_STOPPED);
    ck_assert_int_eq(reports, 2);
    assert_ok(ps_set_thread_progress(NULL, NULL));
}
END_TEST

REGISTER_TESTS(progress_of_threads, each_thread_has_its_own_callback,
               the_callback_may_remove_itself, the_callback_does_not_hear_of_its_own_shapes)
