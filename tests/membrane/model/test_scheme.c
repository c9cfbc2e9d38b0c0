/* The time stepping, against its exact solutions on the square. */
#include "membrane/drums.h"

static double square_eigenvalue(int cells, int p)
{
    return 8 * pow(cells * sin(p * M_PI / (2 * cells)), 2);
}

static ps_membrane_t *ringing_square(int cells, double drag, ps_damping_t damping, double step)
{
    ps_membrane_t *drum = square_drum(cells, PS_FLOAT64);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, lowest_square_mode, NULL));
    assert_ok(ps_membrane_set_drag(drum, drag));
    assert_ok(ps_membrane_set_damping(drum, damping));
    assert_ok(ps_membrane_set_time_step(drum, step));
    return drum;
}

/* The amplitude, from rest, of x'' + drag x' + lambda x = 0. */
static double oscillator(double lambda, double drag, double time)
{
    double omega = sqrt(lambda - drag * drag / 4);
    return exp(-drag * time / 2) * (cos(omega * time) + drag / (2 * omega) * sin(omega * time));
}

/* The values are those of the closed form r^n (cos n phi + B sin n phi). */
START_TEST(a_mode_follows_its_exact_recurrence)
{
    const double drags[] = {0, 1, 1};
    const ps_damping_t dampings[] = {PS_DAMPING_CENTERED, PS_DAMPING_BACKWARD, PS_DAMPING_CENTERED};
    const double expected[] = {-0.8578845882275, -0.2884772978904, -0.2811223643884};
    for (int i = 0; i < 3; i++) {
        ps_membrane_t *drum = ringing_square(32, drags[i], dampings[i], 0.02);
        assert_ok(ps_membrane_advance(drum, 2));
        ck_assert_uint_eq(steps_taken(drum), 100);
        assert_near(height_at(drum, 0.5, 0.5), expected[i], 1e-12);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double time_error(ps_damping_t damping, double step)
{
    ps_membrane_t *drum = ringing_square(32, 1, damping, step);
    assert_ok(ps_membrane_advance(drum, 2));
    double error = height_at(drum, 0.5, 0.5) - oscillator(square_eigenvalue(32, 1), 1, 2);
    ps_membrane_destroy(drum);
    return error;
}

START_TEST(centred_damping_is_second_order_and_backward_first)
{
    assert_near(time_error(PS_DAMPING_CENTERED, 0.01) / time_error(PS_DAMPING_CENTERED, 0.005), 4,
                0.05);
    assert_near(time_error(PS_DAMPING_BACKWARD, 0.01) / time_error(PS_DAMPING_BACKWARD, 0.005), 2,
                0.1);
}
END_TEST

/* Folding the centre's coefficient into one float would give an error of 7e-3 here. */
START_TEST(float_has_no_false_spring)
{
    ps_membrane_t *drum = square_drum(512, PS_FLOAT32);
    assert_ok(ps_membrane_set_tension(drum, 0.21, 0.25));
    assert_ok(ps_membrane_set_time_step(drum, 1.0 / 512));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, lowest_square_mode, NULL));
    double angle = 2 * asin(sqrt(0.46) * sin(M_PI / 1024)), steps = round(2.5 * M_PI / angle);
    assert_ok(ps_membrane_step(drum, (uint64_t)steps));
    assert_near(height_at(drum, 0.5, 0.5), cos(steps * angle), 3e-5);
    ps_membrane_destroy(drum);
}
END_TEST

/* The true limits of this grid are 0.0444080105 and 0.0397506682.  The library's hold for every
 * shape, and are within 0.5% of them. */
START_TEST(both_stability_limits_are_safe_and_sharp)
{
    const double bound = 8 * 16 * 16, true_limits[] = {0.0444080105, 0.0397506682};
    const double limits[] = {2 / sqrt(bound), 4 / (10 + sqrt(100 + 4 * bound))};
    for (int kind = 0; kind < 2; kind++) {
        ps_membrane_t *drum = ringing_square(16, 10, (ps_damping_t)kind, limits[kind]);
        assert_near(ps_membrane_stability_limit(drum), limits[kind], 1e-16);
        assert_near(ps_membrane_stability_limit(drum) / true_limits[kind], 0.9975, 0.0025);
        assert_fails(ps_membrane_set_time_step(drum, 1.001 * limits[kind]), PS_EINVAL,
                     kind ? "the limit is 0.03958" : "the limit is 0.04419");
        randomize_heights(drum, 1);
        assert_ok(ps_membrane_step(drum, 3000));
        assert_near(height_at(drum, 0.5, 0.5), 0, 1e-25);
        assert_ok(ps_membrane_set_automatic_step(drum));
        assert_near(ps_membrane_time_step(drum), 0.99 * limits[kind], 1e-16);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* E(n + 1/2) - E(n - 1/2) = -dt (k / rho) sum of M ((u_next - u_previous) / (2 dt))^2 */
static void check_energy_balance(ps_membrane_t *drum, double drag)
{
    double *masses = masses_of(drum), *density = field_of(drum, PS_FIELD_DENSITY);
    int64_t *numbers = node_map_of(drum);
    double step = ps_membrane_time_step(drum), start = energy_of(drum), lost = 0;
    for (int n = 0; n < 200; n++) {
        double *before = field_of(drum, PS_FIELD_PREVIOUS_HEIGHT);
        assert_ok(ps_membrane_step(drum, 1));
        double *after = field_of(drum, PS_FIELD_HEIGHT);
        for (size_t i = 0; i < grid_size(drum); i++)
            if (numbers[i] >= 0)
                lost += step * drag / density[i] * masses[numbers[i]] *
                        pow((after[i] - before[i]) / (2 * step), 2);
        free(before);
        free(after);
    }
    assert_that(lost > 0.3 * start, "only %g of %g was lost", lost, start);
    assert_near(energy_of(drum) + lost, start, 1e-12 * start);
    free(masses);
    free(density);
    free(numbers);
}

static double tilted_density(double x, double y, void *user)
{
    (void)user;
    return 3 + x + y / 2;
}

START_TEST(drag_takes_exactly_the_energy_that_is_lost)
{
    for (int variant = 0; variant < 4; variant++) {
        ps_membrane_t *drum = bare_busy_drum(12, PS_FLOAT64);
        assert_ok(ps_membrane_set_tension(drum, 1, 3));
        assert_ok(ps_membrane_set_gravity(drum, 2));
        assert_ok(ps_membrane_set_drag(drum, 0.7));
        assert_ok(ps_membrane_set_damping(drum, (ps_damping_t)(variant % 2)));
        if (variant >= 2)
            assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, tilted_density, NULL));
        randomize_heights(drum, 2);
        check_energy_balance(drum, 0.7);
        ps_membrane_destroy(drum);
    }
}
END_TEST

START_TEST(energy_is_that_of_the_continuous_mode)
{
    ps_membrane_t *drum = ringing_square(64, 0, PS_DAMPING_CENTERED, 0.001);
    assert_ok(ps_membrane_set_tension(drum, 2, 3));
    assert_near(energy_of(drum), 5 * M_PI * M_PI / 8, 2e-3);
    ps_membrane_destroy(drum);
}
END_TEST

/* Two oscillators in turn: the second starts from the height and velocity that the first left. */
static double retuning_error(double step)
{
    ps_membrane_t *drum = ringing_square(16, 0, PS_DAMPING_CENTERED, step);
    double first = sqrt(square_eigenvalue(16, 1)), second = 2 * first;
    assert_ok(ps_membrane_advance(drum, 0.2));
    assert_ok(ps_membrane_set_time_step(drum, step / 2));
    assert_ok(ps_membrane_set_tension(drum, 4, 4));
    assert_ok(ps_membrane_advance(drum, 0.5));
    double exact = cos(0.2 * first) * cos(0.3 * second) - sin(0.2 * first) * sin(0.3 * second) / 2;
    double error = height_at(drum, 0.5, 0.5) - exact;
    ps_membrane_destroy(drum);
    return error;
}

START_TEST(a_change_during_a_run_keeps_second_order)
{
    assert_near(retuning_error(0.005), 0, 1e-4);
    assert_near(retuning_error(0.01) / retuning_error(0.005), 4, 0.05);
}
END_TEST

START_TEST(setters_keep_the_height_and_the_velocity)
{
    ps_membrane_t *drum = busy_drum(12, PS_FLOAT64, true);
    assert_ok(ps_membrane_step(drum, 50));
    double time = ps_membrane_time(drum), step = ps_membrane_time_step(drum);
    double *height = field_of(drum, PS_FIELD_HEIGHT), *velocity = field_of(drum, PS_FIELD_VELOCITY);
    assert_ok(ps_membrane_set_density(drum, 4));
    assert_ok(ps_membrane_set_gravity(drum, -3));
    assert_ok(ps_membrane_set_drag(drum, 2));
    double *new_height = field_of(drum, PS_FIELD_HEIGHT);
    double *new_velocity = field_of(drum, PS_FIELD_VELOCITY);
    assert_same_bits(height, new_height, grid_size(drum) * sizeof *height);
    assert_same_bits(velocity, new_velocity, grid_size(drum) * sizeof *height);
    ck_assert_double_eq(ps_membrane_time(drum), time);
    assert_near(ps_membrane_time_step(drum) / step, 2, 0.01);
    free(height);
    free(velocity);
    free(new_height);
    free(new_velocity);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(a_start_from_velocity_gives_the_sine)
{
    ps_membrane_t *drum = square_drum(16, PS_FLOAT64);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_VELOCITY, lowest_square_mode, NULL));
    double step = ps_membrane_time_step(drum);
    double angle = 2 * asin(sqrt(square_eigenvalue(16, 1)) * step / 2);
    assert_ok(ps_membrane_step(drum, 37));
    assert_near(height_at(drum, 0.5, 0.5), step * sin(37 * angle) / sin(angle), 1e-14);
    double velocity;
    assert_ok(ps_membrane_get_window(drum, PS_FIELD_VELOCITY, 8, 8, 1, 1, 1, 1, &velocity));
    assert_near(velocity, cos(37 * angle), 1e-13);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(advance_stops_at_the_last_level_not_after_the_time)
{
    ps_membrane_t *drum = ringing_square(4, 0, PS_DAMPING_CENTERED, 0.1);
    assert_ok(ps_membrane_advance(drum, 0.3 - 1e-8));
    ck_assert_uint_eq(steps_taken(drum), 3);
    assert_ok(ps_membrane_advance(drum, 0.3 - 1e-8));
    assert_ok(ps_membrane_advance(drum, 0.499));
    ck_assert_double_eq(ps_membrane_time(drum), 4 * 0.1);
    assert_fails(ps_membrane_advance(drum, 0.39), PS_EINVAL, "before");
    assert_ok(ps_membrane_set_time(drum, 1e12));
    assert_ok(ps_membrane_advance(drum, 1e12 + 0.1));
    ck_assert_uint_eq(steps_taken(drum), 1);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(scheme, a_mode_follows_its_exact_recurrence,
               centred_damping_is_second_order_and_backward_first,
               both_stability_limits_are_safe_and_sharp, drag_takes_exactly_the_energy_that_is_lost,
               energy_is_that_of_the_continuous_mode, a_change_during_a_run_keeps_second_order,
               setters_keep_the_height_and_the_velocity, a_start_from_velocity_gives_the_sine,
               advance_stops_at_the_last_level_not_after_the_time)
REGISTER_TESTS(slow_float, float_has_no_false_spring)
