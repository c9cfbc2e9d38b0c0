#include "ode/systems.h"

enum {
    ROOM = 64
};

typedef struct {
    size_t count, events[ROOM];
    double times[ROOM], states[ROOM][2];
} log_t;

static log_t take_log(ps_ode_t *ode)
{
    log_t log;
    assert_ok(ps_ode_take_events(ode, ROOM, log.events, log.times, *log.states, &log.count));
    return log;
}

static ps_ode_t *start_with(ps_ode_rhs_fn rhs, double y, double v, int method)
{
    ps_ode_t *ode = start_system(2, rhs, NULL, (double[]){y, v}, 1e-10);
    assert_ok(ps_ode_set_method(ode, (ps_ode_method_t)method));
    return ode;
}

START_TEST(zeros_are_logged_in_order_and_by_direction)
{
    for (int sense = -1; sense <= 1; sense += 2) {
        ps_ode_t *ode = start_with(rotation, 0, 1, _i);
        for (int direction = PS_ODE_EITHER; direction <= PS_ODE_FALLING; direction++)
            assert_ok(ps_ode_add_event(ode, height, NULL, (ps_ode_direction_t)direction, 0));
        assert_ok(ps_ode_advance(ode, sense * 13));
        log_t log = take_log(ode);
        ck_assert_uint_eq(log.count, 8);
        for (size_t k = 0; k < log.count; k++) {
            int zero = (int)k / 2 + 1;
            bool falls = zero % 2 == (sense > 0);
            assert_near(log.times[k], sense * zero * M_PI, 1e-8);
            assert_near(log.states[k][0], 0, 1e-14);
            ck_assert_uint_eq(log.events[k], k % 2 == 0 ? 0
                                             : falls    ? PS_ODE_FALLING
                                                        : PS_ODE_RISING);
        }
        ps_ode_destroy(ode);
    }
}
END_TEST

START_TEST(every_third_occurrence_stops_the_run)
{
    ps_ode_t *ode = start_with(rotation, 0, 1, _i);
    double out_of_reach = 2;
    assert_ok(ps_ode_add_event(ode, height, &out_of_reach, PS_ODE_EITHER, 1));
    assert_ok(ps_ode_add_event(ode, height, NULL, PS_ODE_EITHER, 3));
    double states[2][2];
    size_t done;
    assert_status(ps_ode_solve(ode, 2, (double[]){9.42, 9.43}, *states, &done), PS_EVENT);
    assert_that(done == 1 && ps_ode_stopping_event(ode) == 1, "the wrong outputs or event");
    assert_near(states[0][0], sin(9.42), 1e-8);
    assert_status(ps_ode_advance(ode, 20), PS_EVENT);
    assert_near(ps_ode_time(ode), 6 * M_PI, 1e-8);
    assert_ok(ps_ode_advance(ode, 20));
    ck_assert_uint_eq(ps_ode_stopping_event(ode), SIZE_MAX);
    assert_status(ps_ode_take_events(ode, 4, NULL, NULL, NULL, &done), PS_FULL);
    assert_near(take_log(ode).times[0], 5 * M_PI, 1e-8);
    ps_ode_destroy(ode);
}
END_TEST

/* The height 2 t - t^2 is above 0.96 from t = 0.8 to 1.2, and one step covers it exactly. */
START_TEST(two_zeros_in_one_step_need_enough_samples)
{
    double level = 0.96;
    for (size_t samples = 1; samples <= 8; samples += 7) {
        ps_ode_t *ode = start_with(falling, 0, 2, _i);
        assert_ok(ps_ode_set_first_step(ode, 2));
        assert_ok(ps_ode_set_event_samples(ode, samples));
        assert_ok(ps_ode_add_event(ode, height, &level, PS_ODE_EITHER, 0));
        assert_ok(ps_ode_advance(ode, 2));
        ck_assert_uint_eq(counter_of(ode, PS_ODE_STEPS), 1);
        log_t log = take_log(ode);
        ck_assert_uint_eq(log.count, samples == 1 ? 0 : 2);
        for (size_t k = 0; k < log.count; k++)
            assert_near(log.times[k], 0.8 + 0.4 * k, 1e-9);
        ps_ode_destroy(ode);
    }
}
END_TEST

static double whole_time(double t, const double *y, void *user)
{
    (void)y, (void)user;
    return (t - 1) * (t - 2) * (t - 3);
}

START_TEST(a_zero_at_the_end_of_a_step_counts_once)
{
    ps_ode_t *ode = start_with(rotation, 0, 1, _i);
    assert_ok(ps_ode_add_event(ode, whole_time, NULL, PS_ODE_EITHER, 0));
    assert_ok(ps_ode_advance(ode, 1));
    assert_ok(ps_ode_advance(ode, 2));
    ck_assert_uint_eq(take_log(ode).count, 2);
    assert_ok(ps_ode_set_state(ode, 2, 2, (double[]){1, 1}));
    assert_ok(ps_ode_advance(ode, nextafter(3, 0)));
    ck_assert_uint_eq(take_log(ode).count, 0);
    assert_ok(ps_ode_set_state(ode, ps_ode_time(ode), 2, (double[]){1, 1}));
    assert_ok(ps_ode_advance(ode, 4));
    log_t log = take_log(ode);
    assert_that(log.count == 1 && log.times[0] == 3, "the last zero is lost or repeated");
    ps_ode_destroy(ode);
}
END_TEST

static ps_ode_t *start_ball(double time, const double *y, int method)
{
    ps_ode_t *ode = start_with(falling, 0, 0, method);
    assert_ok(ps_ode_add_event(ode, height, NULL, PS_ODE_EITHER, 1));
    assert_ok(ps_ode_set_state(ode, time, 2, y));
    return ode;
}

/* Dropped from 1 and keeping half its speed, it lands at t = 3 - 2^(1 - k). */
START_TEST(a_ball_bounces_once_at_each_landing)
{
    for (int way = 0; way < 3; way++) {
        double y[2] = {1, 0};
        ps_ode_t *ode = start_ball(0, y, _i);
        for (int bounce = 0; bounce < 20; bounce++) {
            assert_status(ps_ode_advance(ode, 10), PS_EVENT);
            double time = ps_ode_time(ode);
            assert_near(time, 3 - ldexp(2, -bounce), 1e-9);
            assert_ok(ps_ode_get_state(ode, 2, y));
            y[1] *= -0.5;
            assert_ok(way == 0 ? ps_ode_change_state(ode, 2, y)
                               : ps_ode_set_state(ode, time, 2, y));
            if (way == 2) {
                ps_ode_destroy(ode);
                ode = start_ball(time, y, _i);
            }
        }
        ps_ode_destroy(ode);
    }
}
END_TEST

static double jumping(double t, const double *y, void *user)
{
    (void)t, (void)user;
    return y[0] > 0.5 ? 1 : -1;
}

START_TEST(a_function_may_jump)
{
    ps_ode_t *ode = start_with(rotation, 0, 1, _i);
    assert_ok(ps_ode_add_event(ode, jumping, NULL, PS_ODE_EITHER, 1));
    for (int sixths = 1; sixths <= 5; sixths += 4) {
        assert_status(ps_ode_advance(ode, 3), PS_EVENT);
        assert_near(ps_ode_time(ode), sixths * M_PI / 6, 1e-8);
    }
    assert_ok(ps_ode_advance(ode, 3));
    ps_ode_destroy(ode);
}
END_TEST

static double failing_once(double t, const double *y, void *user)
{
    bool *failed = user;
    if (t < 3.15 || *failed)
        return y[0];
    *failed = true;
    return NAN;
}

START_TEST(a_nan_event_function_loses_nothing)
{
    bool failed = false;
    ps_ode_t *ode = start_with(rotation, 0, 1, _i);
    assert_ok(ps_ode_add_event(ode, failing_once, &failed, PS_ODE_EITHER, 0));
    assert_fails(ps_ode_advance(ode, 7), PS_ECALLBACK, "event function 0 is NaN");
    assert_near(component_of(ode, 0), sin(ps_ode_time(ode)), 1e-8);
    assert_ok(ps_ode_advance(ode, 7));
    ck_assert_uint_eq(take_log(ode).count, 2);
    assert_near(component_of(ode, 0), sin(7), 1e-8);
    ps_ode_destroy(ode);
}
END_TEST

REGISTER_LOOPS(events, PS_ODE_RADAU13 + 1, zeros_are_logged_in_order_and_by_direction,
               every_third_occurrence_stops_the_run, two_zeros_in_one_step_need_enough_samples,
               a_zero_at_the_end_of_a_step_counts_once, a_ball_bounces_once_at_each_landing,
               a_function_may_jump, a_nan_event_function_loses_nothing)
