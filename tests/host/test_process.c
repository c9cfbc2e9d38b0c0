/* What a host program may do around a simulator. */
#include "host/simulators.h"
#include "support/support.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void *create(const simulator_t *simulator, size_t threads)
{
    void *handle = NULL;
    assert_ok(simulator->create(&handle, 32));
    assert_ok(simulator->set_threads(handle, threads));
    return handle;
}

static double finish(const simulator_t *simulator, void *handle, double time)
{
    assert_ok(simulator->advance(handle, time));
    double summary = simulator->summary(handle);
    assert_ok(simulator->destroy(handle));
    return summary;
}

static double plain_run(const simulator_t *simulator)
{
    return finish(simulator, create(simulator, 1), simulator->span);
}

START_TEST(a_forked_child_continues_a_threaded_run)
{
    const simulator_t *simulator = &simulators[_i];
    void *handle = create(simulator, 3), *untouched = create(simulator, 3);
    assert_ok(simulator->advance(handle, simulator->span / 2));

    double from_child = NAN;
    int channel[2], exit_status;
    ck_assert_int_eq(pipe(channel), 0);
    pid_t child = fork();
    assert_ok(simulator->destroy(untouched));
    double summary = finish(simulator, handle, simulator->span);
    if (child == 0)
        _exit(write(channel[1], &summary, sizeof summary) != sizeof summary);

    ck_assert_int_eq(waitpid(child, &exit_status, 0), child);
    ck_assert_int_eq(exit_status, 0);
    ck_assert_int_eq(read(channel[0], &from_child, sizeof from_child), sizeof from_child);
    ck_assert_double_eq(from_child, summary);
}
END_TEST

/* qemu-user cannot start threads in the child of a threaded process. */
REGISTER_LOOPS(slow_fork, SIMULATORS, a_forked_child_continues_a_threaded_run)

START_TEST(the_hosts_rounding_and_traps_change_nothing)
{
    double expected = plain_run(&simulators[_i]);
    fesetround(FE_DOWNWARD);
#ifdef __GLIBC__
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#endif
    void *handle = create(&simulators[_i], 2);
    assert_ok(simulators[_i].advance(handle, simulators[_i].span));
    volatile double one = 1, tiny = 1e-30, difference = one - tiny;
    ck_assert(difference < 1); /* still rounding down */
    fesetenv(FE_DFL_ENV);
    ck_assert_double_eq(finish(&simulators[_i], handle, simulators[_i].span), expected);
}
END_TEST

typedef struct {
    const simulator_t *simulator;
    void *handle;
} visitor_t;

static int call_back_in_and_stop(double fraction, void *user)
{
    visitor_t *visitor = user;
    const simulator_t *simulator = visitor->simulator;
    assert_that(fraction >= 0 && fraction <= 1, "the fraction is %g", fraction);
    assert_fails(simulator->advance(visitor->handle, 1), PS_EBUSY, "inside another call");
    assert_status(simulator->set_threads(visitor->handle, 3), PS_EBUSY);
    assert_status(simulator->save(visitor->handle, 0, NULL, &(size_t){0}), PS_EBUSY);
    assert_status(simulator->destroy(visitor->handle), PS_EBUSY);
    return 1;
}

static visitor_t *visit(visitor_t *visitor, const simulator_t *simulator)
{
    *visitor = (visitor_t){simulator, create(simulator, 2)};
    assert_ok(simulator->set_progress(visitor->handle, call_back_in_and_stop, visitor));
    return visitor;
}

START_TEST(an_endless_run_stops_and_its_callback_cannot_reenter)
{
    const simulator_t *simulator = &simulators[_i];
    void *handle = visit(&(visitor_t){0}, simulator)->handle;
    assert_status(simulator->advance(handle, 1e6 * simulator->span), PS_STOPPED);
    assert_ok(simulator->destroy(handle));
}
END_TEST

START_TEST(a_run_stopped_at_every_report_ends_with_the_same_bits)
{
    const simulator_t *simulator = &simulators[_i];
    void *handle = visit(&(visitor_t){0}, simulator)->handle;
    while (simulator->advance(handle, simulator->span) == PS_STOPPED)
        continue;
    assert_ok(simulator->set_progress(handle, NULL, NULL));
    ck_assert_double_eq(finish(simulator, handle, simulator->span), plain_run(simulator));
}
END_TEST

static void *run_on_thread(void *simulator)
{
    double *summary = malloc(sizeof *summary);
    *summary = plain_run(simulator);
    return summary;
}

START_TEST(separate_handles_run_on_separate_threads)
{
    pthread_t thread;
    void *theirs;
    ck_assert_int_eq(pthread_create(&thread, NULL, run_on_thread, (void *)&simulators[_i]), 0);
    double ours = plain_run(&simulators[_i]);
    pthread_join(thread, &theirs);
    ck_assert_double_eq(*(double *)theirs, ours);
    free(theirs);
}
END_TEST

/* Code that is linked with fast math sets flush-to-zero when it is loaded. */
START_TEST(loading_the_library_keeps_subnormals)
{
    volatile double least_normal = 0x1p-1022, half = least_normal / 2;
    ck_assert_double_eq(2 * half, least_normal);
}
END_TEST

REGISTER_TESTS(loading, loading_the_library_keeps_subnormals)
REGISTER_LOOPS(host_threads, SIMULATORS, the_hosts_rounding_and_traps_change_nothing,
               an_endless_run_stops_and_its_callback_cannot_reenter,
               a_run_stopped_at_every_report_ends_with_the_same_bits,
               separate_handles_run_on_separate_threads)
