/* Meeting the times of a game's frames. */
#include "membrane/drums.h"

static ps_membrane_t *struck_pond(void)
{
    ps_membrane_t *drum = disc_drum(32, PS_FLOAT64);
    assert_ok(ps_membrane_set_tension(drum, 36, 36));
    assert_ok(ps_membrane_strike(drum, 0.3, 0.1, 0.1, 0.01));
    assert_ok(ps_membrane_step(drum, 1));
    return drum;
}

/* With frames of 1/60 s +- 10%, the energy would grow without bound. */
START_TEST(a_step_that_keeps_changing_is_refused_before_it_blows_up)
{
    ps_membrane_t *drum = struck_pond();
    double start = energy_of(drum), limit = 0.99 * ps_membrane_stability_limit(drum);
    uint64_t seed = 1;
    ps_status_t status = PS_OK;
    for (int frame = 0; frame < 5000 && status == PS_OK; frame++) {
        double length = (0.9 + 0.2 * next_uniform(&seed)) / 60, steps = ceil(length / limit);
        status = ps_membrane_set_time_step(drum, length / steps);
        assert_ok(ps_membrane_step(drum, (uint64_t)steps));
    }
    assert_fails(status, PS_EINVAL, "interpolate");
    ck_assert_double_lt(energy_of(drum), 1.6 * start);
    assert_ok(ps_membrane_step(drum, 1024));
    assert_ok(ps_membrane_set_automatic_step(drum));
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(changes_of_step_that_do_no_harm_are_accepted)
{
    ps_membrane_t *drum = struck_pond();
    double start = energy_of(drum), limit = ps_membrane_stability_limit(drum);
    for (int n = 0; n < 300; n++) {
        assert_ok(ps_membrane_set_time_step(drum, limit * (n % 2 ? 0.2 : 0.3)));
        assert_ok(ps_membrane_step(drum, 1));
    }
    assert_near(energy_of(drum) / start, 1, 0.1);
    ps_membrane_destroy(drum);
}
END_TEST

/* The scheme's own solution is cos(angle t / dt).  A parabola through three levels is within
 * angle^3 / 15 of it. */
START_TEST(heights_are_interpolated_to_any_time)
{
    ps_membrane_t *drum = square_drum(16, PS_FLOAT64);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, lowest_square_mode, NULL));
    double step = ps_membrane_time_step(drum), heights[17 * 17], height, time = 0;
    double angle = 2 * asin(sqrt(2) * 16 * sin(M_PI / 32) * step);
    uint64_t seed = 2;
    for (int frame = 0; frame < 100; frame++) {
        time += 0.1 * next_uniform(&seed);
        assert_ok(ps_membrane_advance(drum, time));
        assert_ok(ps_membrane_get_height_at(drum, time, COUNT_OF(heights), heights));
        assert_ok(ps_membrane_sample_at(drum, time, 0.5, 0.5, &height));
        assert_near(height, cos(angle * time / step), pow(angle, 3) / 15);
        ck_assert_double_eq(heights[COUNT_OF(heights) / 2], height);
    }
    assert_fails(ps_membrane_sample_at(drum, time + 2 * step, 0.5, 0.5, &height), PS_EINVAL,
                 "advance");
    assert_fails(ps_membrane_get_height_at(drum, 0, COUNT_OF(heights), heights), PS_EINVAL,
                 "more than a step");
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(frames, a_step_that_keeps_changing_is_refused_before_it_blows_up,
               changes_of_step_that_do_no_harm_are_accepted, heights_are_interpolated_to_any_time)
