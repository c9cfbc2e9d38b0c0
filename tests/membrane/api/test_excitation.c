/* Strikes, plucks, loads, and blocks of samples. */
#include "membrane/drums.h"

#include <float.h>

START_TEST(a_strike_gives_its_impulse_where_it_lands)
{
    const double radii[] = {0, 0.02, 0.2};
    for (int i = 0; i < 6; i++) {
        ps_membrane_t *drum = square_drum(40, PS_FLOAT64);
        assert_ok(ps_membrane_set_density(drum, 3));
        assert_ok(ps_membrane_set_drag(drum, 5));
        assert_ok(ps_membrane_step(drum, i / 3));
        assert_ok(ps_membrane_strike(drum, 0.413, 0.577, radii[i % 3], -0.7));
        double *velocity = field_of(drum, PS_FIELD_VELOCITY), momentum = 0, moment = 0, x, y;
        for (size_t k = 0; k < grid_size(drum); k++) {
            node_position(drum, k, &x, &y);
            momentum += 3 * velocity[k] / (40 * 40);
            moment += 3 * velocity[k] / (40 * 40) * (x + 2 * y);
        }
        assert_near(momentum, -0.7, 1e-14);
        assert_near(moment / momentum, 0.413 + 2 * 0.577, 1e-4);
        free(velocity);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* Outside the finger the shape is the disc's Green's function, in proportion to log r. */
START_TEST(a_pluck_has_the_static_shape_and_starts_at_rest)
{
    ps_membrane_t *drum = disc_drum(32, PS_FLOAT64);
    assert_ok(ps_membrane_set_tension(drum, 50, 50));
    assert_ok(ps_membrane_pluck(drum, 0, 0, 0.2, 0.01));
    assert_near(height_at(drum, 0, 0), 0.01, 1e-16);
    /* The bump's potential at its centre exceeds that at its edge by 11/12. */
    double scale = 0.01 / (11.0 / 12 - log(0.2));
    assert_near(height_at(drum, 0.5, 0), -scale * log(0.5), 1e-5);
    assert_near(height_at(drum, -0.5, 0.625), -scale * log(hypot(0.5, 0.625)), 1e-5);
    double resting = height_at(drum, 0.75, 0);
    assert_ok(ps_membrane_step(drum, 5));
    assert_near(height_at(drum, 0.75, 0), resting, 1e-15);
    ck_assert_double_lt(height_at(drum, 0, 0), 0.009);
    assert_fails(ps_membrane_pluck(drum, 1, 0, 0, 1), PS_EINVAL, "on the rim");
    ps_membrane_destroy(drum);
}
END_TEST

/* A pressure of the mode's shape times cos(3 t) gives (cos 3t - cos omega t) / (omega^2 - 9). */
static double driven_error(double step)
{
    ps_membrane_t *drum = square_drum(16, PS_FLOAT64);
    uint64_t id;
    assert_ok(ps_membrane_set_tension(drum, 2, 2));
    assert_ok(ps_membrane_set_density(drum, 2));
    assert_ok(ps_membrane_set_time_step(drum, step));
    assert_ok(ps_membrane_add_pressure(drum, 0, lowest_square_mode, NULL, &id));
    assert_ok(ps_membrane_set_sinusoid(drum, id, 0, 2, 3, M_PI / 2));
    assert_ok(ps_membrane_advance(drum, 1));
    double omega = sqrt(8) * 16 * sin(M_PI / 32);
    double error = height_at(drum, 0.5, 0.5) - (cos(3) - cos(omega)) / (omega * omega - 9);
    ps_membrane_destroy(drum);
    return error;
}

START_TEST(a_varying_pressure_is_followed_to_second_order)
{
    assert_near(driven_error(0.005), 0, 2e-5);
    assert_near(driven_error(0.01) / driven_error(0.005), 4, 0.05);
}
END_TEST

START_TEST(a_steady_force_gives_the_greens_function)
{
    ps_membrane_t *drum = disc_drum(32, PS_FLOAT32);
    assert_ok(ps_membrane_set_tension(drum, 4, 4));
    assert_ok(ps_membrane_set_drag(drum, 10));
    assert_ok(ps_membrane_add_force(drum, 0.01, 0, 0, 3, NULL));
    assert_ok(ps_membrane_advance(drum, 6));
    double exact = 3 / (2 * M_PI * 4) * log(hypot(1, 0.005) / hypot(0.01, 0.5));
    assert_near(height_at(drum, 0, 0.5), exact, 1e-4);
    ps_membrane_destroy(drum);
}
END_TEST

static void respond(const double *from, const double *to, double *heights)
{
    ps_membrane_t *drum = busy_drum(10, PS_FLOAT64, true);
    uint64_t force, probe;
    for (uint64_t id = 1; id <= BUSY_PROBE; id++)
        assert_ok(ps_membrane_remove(drum, id));
    assert_ok(ps_membrane_reset(drum));
    assert_ok(ps_membrane_set_gravity(drum, 0));
    assert_ok(ps_membrane_add_force(drum, from[0], from[1], 0, 0, &force));
    assert_ok(ps_membrane_add_probe(drum, to[0], to[1], &probe));
    assert_ok(ps_membrane_process(drum, 100, 1, &force, (double[100]){1, -2}, 1, &probe, heights));
    ck_assert_double_eq(heights[99], height_at(drum, to[0], to[1]));
    ps_membrane_destroy(drum);
}

START_TEST(a_force_and_a_probe_can_change_places)
{
    const double first[] = {-0.33, 0.41}, second[] = {0.87, -0.72};
    double there[100], back[100], silence[100] = {0};
    respond(first, second, there);
    respond(second, first, back);
    ck_assert_double_gt(largest_difference(100, there, silence), 1e-3);
    assert_near(largest_difference(100, there, back), 0, 1e-15);
}
END_TEST

/* A sample is an impulse at the start of its step, and a signal's first step has half of one.
 * Without drag the two then agree exactly. */
START_TEST(input_samples_stand_in_for_a_signal)
{
    ps_membrane_t *drums[2] = {busy_drum(10, PS_FLOAT64, false), busy_drum(10, PS_FLOAT64, false)};
    const uint64_t input_ids[] = {BUSY_FORCE, BUSY_ROD}, output_ids[] = {BUSY_PROBE, BUSY_ROD};
    float inputs[50][2], found[50][2];
    double expected[50][2], step = ps_membrane_time_step(drums[0]);
    for (int n = 0; n < 50; n++) {
        inputs[n][0] = (float)(wobble(n * step, NULL) / (n == 0 ? 2 : 1));
        inputs[n][1] = (float)(0.03 * sin(9 * (n + 1) * step));
    }
    assert_ok(ps_membrane_set_sinusoid(drums[0], BUSY_ROD, 0, 0.03, 9, 0));
    assert_ok(ps_membrane_set_constant(drums[1], BUSY_FORCE, 0));
    assert_ok(ps_membrane_set_constant(drums[1], BUSY_ROD, 0));
    for (int i = 0; i < 2; i++)
        assert_ok(ps_membrane_set_drag(drums[i], 0));
    assert_ok(ps_membrane_process(drums[0], 50, 0, NULL, NULL, 2, output_ids, expected[0]));
    assert_ok(
        ps_membrane_process_float(drums[1], 50, 2, input_ids, inputs[0], 2, output_ids, found[0]));
    for (int n = 0; n < 50; n++) {
        assert_near(found[n][0], expected[n][0], 1e-7);
        assert_near(found[n][1], expected[n][1], 1e-6);
    }
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

/* A jump counts as the mean of its two sides, and leaves the velocity as it was. */
START_TEST(a_constant_can_be_set_at_every_step)
{
    ps_membrane_t *drums[2] = {disc_drum(10, PS_FLOAT64), disc_drum(10, PS_FLOAT64)};
    uint64_t force, seed = 4;
    double means[40], value = 0;
    for (int i = 0; i < 2; i++)
        assert_ok(ps_membrane_add_force(drums[i], 0.2, 0, 0.3, 0, &force));
    for (int n = 0; n < 40; n++) {
        double before = value, *velocity = field_of(drums[0], PS_FIELD_VELOCITY);
        value = n > 0 ? next_uniform(&seed) : 0;
        means[n] = (before + value) / 2;
        assert_ok(ps_membrane_set_constant(drums[0], force, value));
        double *kept = field_of(drums[0], PS_FIELD_VELOCITY);
        assert_same_bits(velocity, kept, grid_size(drums[0]) * sizeof *kept);
        assert_ok(ps_membrane_step(drums[0], 1));
        free(velocity);
        free(kept);
    }
    assert_ok(ps_membrane_process(drums[1], 40, 1, &force, means, 0, NULL, NULL));
    ck_assert_double_gt(height_at(drums[0], 0, 0), 0.01);
    assert_near(height_at(drums[0], 0, 0), height_at(drums[1], 0, 0), 1e-15);
    ps_membrane_destroy(drums[0]);
    ps_membrane_destroy(drums[1]);
}
END_TEST

START_TEST(the_step_can_match_a_sample_rate)
{
    ps_membrane_t *drum = square_drum(100, PS_FLOAT32);
    size_t steps;
    assert_ok(ps_membrane_set_tension(drum, 1e4, 1e4)); /* the limit is 1 / 14142.1 */
    assert_ok(ps_membrane_set_sample_rate(drum, 48000, &steps));
    ck_assert(steps == 1 && ps_membrane_time_step(drum) == 1.0 / 48000);
    assert_ok(ps_membrane_set_sample_rate(drum, 7000, &steps));
    ck_assert(steps == 3 && ps_membrane_time_step(drum) == 1.0 / 21000);
    assert_fails(ps_membrane_set_sample_rate(drum, 1e-9, &steps), PS_ELIMIT, "steps per sample");
    ps_membrane_destroy(drum);
}
END_TEST

/* Subnormal numbers are what makes a tail slow, on the processors where it is. */
START_TEST(a_decayed_tail_holds_no_subnormals)
{
    for (int precision = 0; precision < 2; precision++) {
        ps_membrane_t *drum = disc_drum(8, (ps_precision_t)precision);
        double least = precision == PS_FLOAT32 ? FLT_MIN : DBL_MIN;
        assert_ok(ps_membrane_set_drag(drum, 4));
        assert_ok(ps_membrane_strike(drum, 0.3, 0, 0.3, 1e6 * least));
        for (int block = 0; block < 20; block++) {
            assert_ok(ps_membrane_step(drum, 10));
            double *heights = field_of(drum, PS_FIELD_HEIGHT);
            for (size_t i = 0; i < grid_size(drum); i++)
                assert_that(heights[i] == 0 || fabs(heights[i]) >= least, "found %g", heights[i]);
            free(heights);
        }
        volatile double tiny = DBL_MIN;
        ck_assert_double_gt(tiny / 2, 0); /* the caller's mode is back */
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double bilinear(double x, double y, void *user)
{
    (void)user;
    return 1 + 2 * x - 3 * y + 5 * x * y;
}

START_TEST(windows_and_samples_read_the_right_nodes)
{
    ps_membrane_t *drum = square_drum(8, PS_FLOAT64);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, bilinear, NULL));
    float window[13];
    for (int i = 0; i < 13; i++)
        window[i] = 99;
    assert_ok(ps_membrane_get_window_float(drum, PS_FIELD_HEIGHT, 6, 2, 3, 3, 5, 13, window));
    for (int i = 0; i < 13; i++) {
        int column = 6 + i % 5, row = 2 + i / 5;
        double expected = column < 8    ? bilinear(column / 8.0, row / 8.0, NULL)
                          : column == 8 ? 0
                                        : 99;
        assert_near(window[i], expected, 0);
    }
    assert_near(height_at(drum, 0.31, 0.77), bilinear(0.31, 0.77, NULL), 1e-15);
    assert_near(height_at(drum, 1, 1), 0, 0);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(excitation, a_strike_gives_its_impulse_where_it_lands,
               a_pluck_has_the_static_shape_and_starts_at_rest,
               a_varying_pressure_is_followed_to_second_order,
               a_steady_force_gives_the_greens_function, a_force_and_a_probe_can_change_places,
               input_samples_stand_in_for_a_signal, a_constant_can_be_set_at_every_step,
               the_step_can_match_a_sample_rate, a_decayed_tail_holds_no_subnormals,
               windows_and_samples_read_the_right_nodes)
