/* Curved rims, holes and the static sag. */
#include "membrane/drums.h"

START_TEST(a_whole_rectangle_has_its_rim_on_nodes)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0.1, -0.7, 0.8, 0.4));
    ps_membrane_t *drum = drum_of(shape, 0.1, PS_FLOAT64);
    ck_assert_uint_eq(ps_membrane_columns(drum), 8);
    ck_assert_uint_eq(ps_membrane_rows(drum), 12);
    ck_assert_uint_eq(free_nodes(drum), 60);
    double *masses = masses_of(drum);
    for (size_t i = 0; i < 60; i++)
        ck_assert_double_eq(masses[i], 0.1 * 0.1);
    free(masses);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(the_disc_converges_at_second_order)
{
    const double eigenvalues[] = {5.752427, 5.775993, 5.781492, 5.782774};
    double errors[4];
    for (int i = 0; i < 4; i++) {
        ps_membrane_t *drum = disc_drum(8 << i, PS_FLOAT64);
        double omega = lowest_frequency(drum);
        assert_near(omega * omega, eigenvalues[i], 1e-6);
        errors[i] = omega / BESSEL_ZERO - 1;
        if (i > 0)
            assert_near(log2(errors[i - 1] / errors[i]), 2, 0.1);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double lowest_disc_mode(double x, double y, void *user)
{
    (void)user;
    return j0(BESSEL_ZERO * hypot(x, y));
}

static double ringing_error(int cells)
{
    ps_membrane_t *drum = disc_drum(cells, PS_FLOAT64);
    assert_ok(ps_membrane_set_time_step(drum, 0.25 / cells));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, lowest_disc_mode, NULL));
    assert_ok(ps_membrane_advance(drum, 2));
    double error = height_at(drum, 0, 0) - cos(2 * BESSEL_ZERO);
    ps_membrane_destroy(drum);
    return error;
}

START_TEST(a_ringing_disc_converges_at_second_order)
{
    assert_near(ringing_error(64), 0, 2e-4);
    assert_near(log2(ringing_error(16) / ringing_error(64)) / 2, 2, 0.15);
}
END_TEST

START_TEST(the_error_hardly_depends_on_the_grids_offset)
{
    uint64_t seed = 3;
    for (int trial = 0; trial < 6; trial++) {
        double shift_x = next_uniform(&seed), shift_y = next_uniform(&seed);
        ps_membrane_t *drum = shifted_disc_drum(32, shift_x, shift_y);
        assert_near(lowest_frequency(drum) / BESSEL_ZERO - 1, -1.42e-4, 0.1e-4);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double disc_indicator(double x, double y, void *user)
{
    (void)user;
    return x * x + y * y <= 1 ? 0 : -1;
}

START_TEST(an_indicator_is_as_good_as_a_smooth_function)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, disc_indicator, NULL, -1, -1, 1, 1));
    ps_membrane_t *drum = drum_of(shape, 1.0 / 16, PS_FLOAT64);
    assert_near(pow(lowest_frequency(drum), 2), 5.775993, 1e-6);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(scale_and_position_do_not_matter)
{
    const double radii[] = {1e-9, 1e12, 1}, centres[] = {0, 0, 1e7};
    for (int i = 0; i < 3; i++) {
        ps_shape_t *shape;
        assert_ok(ps_shape_create_circle(&shape, radii[i], centres[i], -centres[i]));
        ps_membrane_t *drum = drum_of(shape, radii[i] / 16, PS_FLOAT32);
        assert_near(pow(lowest_frequency(drum) * radii[i], 2), 5.775993, 5e-6);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* The rim passes 1e-8 of a cell from some nodes. */
START_TEST(tiny_cuts_keep_the_full_step_and_the_energy)
{
    ps_membrane_t *drum = shifted_disc_drum(12, 1 - 1e-8, 1);
    double *masses = masses_of(drum), heaviest = 0;
    for (size_t i = 0; i < free_nodes(drum); i++)
        heaviest = fmax(heaviest, masses[i] * 12 * 12);
    ck_assert_double_gt(heaviest, 1e7);
    assert_ok(ps_membrane_set_tension(drum, 1, 3));
    assert_ok(ps_membrane_set_time_step(drum, 1.0 / 24));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, constant_profile, &(double){1}));
    double start = energy_of(drum);
    ck_assert_double_lt(start, 1e3);
    assert_ok(ps_membrane_step(drum, 20000));
    assert_near(energy_of(drum), start, 1e-11 * start);
    assert_near(height_at(drum, 0, 0), 0, 20);
    free(masses);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(the_square_sags_to_its_five_point_values)
{
    const double centres[] = {-0.073445766579, -0.073614737355, -0.073657185491, -0.073667810469};
    for (int i = 0; i < 4; i++) {
        ps_membrane_t *drum = square_drum(16 << i, i % 2 ? PS_FLOAT32 : PS_FLOAT64);
        assert_ok(ps_membrane_set_tension(drum, 6, 6));
        assert_ok(ps_membrane_set_density(drum, 2));
        assert_ok(ps_membrane_set_gravity(drum, 3));
        double *sag = sag_of(drum);
        assert_near(sag[grid_size(drum) / 2], centres[i], 1e-12);
        free(sag);
        ps_membrane_destroy(drum);
    }
}
END_TEST

/* Of a ring from this radius to 1, or of the disc: (r^2 - 1) / 4 + c log r. */
static double sag_error(ps_membrane_t *drum, double inner)
{
    assert_ok(ps_membrane_set_gravity(drum, 1));
    double *sag = sag_of(drum), error = 0, x, y;
    int64_t *numbers = node_map_of(drum);
    for (size_t i = 0; i < grid_size(drum); i++) {
        node_position(drum, i, &x, &y);
        double exact = (x * x + y * y - 1) / 4;
        if (inner > 0)
            exact += (1 - inner * inner) / 4 * log(hypot(x, y)) / log(inner);
        error = fmax(error, fabs(sag[i] - (numbers[i] < 0 ? 0 : exact)));
    }
    free(sag);
    free(numbers);
    ps_membrane_destroy(drum);
    return error;
}

START_TEST(the_disc_sags_to_a_paraboloid)
{
    const double errors[] = {7.3e-4, 2.3e-4, 5.2e-5, 1.5e-5};
    for (int i = 0; i < 4; i++)
        assert_near(sag_error(disc_drum(8 << i, PS_FLOAT64), 0), errors[i], 0.04 * errors[i]);
}
END_TEST

static double ring_sag_error(int cells)
{
    ps_shape_t *disc, *hole, *ring;
    assert_ok(ps_shape_create_circle(&disc, 1, 0, 0));
    assert_ok(ps_shape_create_circle(&hole, 0.3, 0, 0));
    assert_ok(ps_shape_create_difference(&ring, disc, hole));
    ps_shape_destroy(disc);
    ps_shape_destroy(hole);
    return sag_error(drum_of(ring, 1.0 / cells, PS_FLOAT64), 0.3);
}

START_TEST(a_hole_is_second_order_too)
{
    assert_near(log2(ring_sag_error(16) / ring_sag_error(64)) / 2, 2, 0.25);
}
END_TEST

START_TEST(a_damped_run_settles_at_the_sag)
{
    ps_membrane_t *drum = busy_drum(10, PS_FLOAT64, true);
    for (uint64_t contact = 1; contact <= 5; contact++)
        assert_ok(ps_membrane_remove(drum, contact));
    assert_ok(ps_membrane_set_constant(drum, BUSY_FORCE, 0.7));
    assert_ok(ps_membrane_set_drag(drum, 8));
    double *sag = sag_of(drum);
    assert_ok(ps_membrane_advance(drum, 60));
    double *height = field_of(drum, PS_FIELD_HEIGHT);
    ck_assert_double_lt(height_at(drum, -0.5, 0), -0.1);
    assert_near(largest_difference(grid_size(drum), sag, height), 0, 1e-12);
    free(sag);
    free(height);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_TESTS(rim, a_whole_rectangle_has_its_rim_on_nodes,
               an_indicator_is_as_good_as_a_smooth_function, scale_and_position_do_not_matter,
               tiny_cuts_keep_the_full_step_and_the_energy, a_damped_run_settles_at_the_sag)
REGISTER_TESTS(slow_rim, the_disc_converges_at_second_order,
               a_ringing_disc_converges_at_second_order,
               the_error_hardly_depends_on_the_grids_offset,
               the_square_sags_to_its_five_point_values, the_disc_sags_to_a_paraboloid,
               a_hole_is_second_order_too)
