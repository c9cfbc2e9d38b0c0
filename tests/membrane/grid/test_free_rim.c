/* Free and absorbing rims. */
#include "membrane/drums.h"

static ps_membrane_t *round_pond(int cells, ps_precision_t precision, ps_rim_t rim)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, 1, 0, 0));
    return rimmed_drum(shape, 1.0 / cells, precision, 1, &rim);
}

/* The walls are the bottom, the right, the top and the left. */
static ps_membrane_t *tank(double width, double spacing, const ps_rim_t *rims)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, width, 1));
    return rimmed_drum(shape, spacing, PS_FLOAT64, 4, rims);
}

static double quarter_wave(double x, double y, void *user)
{
    (void)user;
    return sin(M_PI * x / 2) * cos(M_PI * y);
}

/* With its walls on nodes, a rectangle's sines and cosines are exact modes of the grid. */
START_TEST(a_rectangle_with_one_fixed_wall_rings_exactly)
{
    ps_membrane_t *drum =
        tank(1, 1.0 / 16, (ps_rim_t[]){PS_RIM_FREE, PS_RIM_FREE, PS_RIM_FREE, PS_RIM_FIXED});
    ck_assert_uint_eq(free_nodes(drum), (size_t)16 * 17);
    assert_ok(ps_membrane_set_tension(drum, 2, 3));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, quarter_wave, NULL));
    double lambda = 4 * 256 * (2 * pow(sin(M_PI / 64), 2) + 3 * pow(sin(M_PI / 32), 2));
    double angle = 2 * asin(sqrt(lambda) * ps_membrane_time_step(drum) / 2);
    assert_ok(ps_membrane_step(drum, 100));
    assert_near(height_at(drum, 1, 0), cos(100 * angle), 1e-12);
    ps_membrane_destroy(drum);
}
END_TEST

static const double bessel_slope_zero = 1.84118378134066;

static double sloshing(double x, double y, void *user)
{
    (void)user;
    return x == 0 ? 0 : j1(bessel_slope_zero * hypot(x, y)) * x / hypot(x, y);
}

/* After a period and a quarter, the height is the error in phase. */
static double sloshing_error(int cells)
{
    ps_membrane_t *drum = round_pond(cells, PS_FLOAT64, PS_RIM_FREE);
    double time = 2.5 * M_PI / bessel_slope_zero, height;
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, sloshing, NULL));
    assert_ok(ps_membrane_advance(drum, time));
    assert_ok(ps_membrane_sample_at(drum, time, 0.75, 0, &height));
    ps_membrane_destroy(drum);
    return fabs(height / sloshing(0.75, 0, NULL)) / (2.5 * M_PI);
}

START_TEST(a_free_disc_sloshes_at_its_bessel_frequency)
{
    assert_near(sloshing_error(16), 0, 4.3e-3);
    assert_near(sloshing_error(64), 0, 4.6e-4);
}
END_TEST

START_TEST(a_free_rim_keeps_the_full_step_and_the_energy)
{
    uint64_t seed = (uint64_t)_i;
    ps_shape_t *shape;
    ps_rim_t rims[7];
    double points[7][2];
    for (int k = 0; k < 7; k++) {
        double radius = 0.3 + next_uniform(&seed);
        points[k][0] = radius * cos(2 * M_PI * k / 7);
        points[k][1] = radius * sin(2 * M_PI * k / 7);
        rims[k] = _i % 2 && next_uniform(&seed) < 0.4 ? PS_RIM_FIXED : PS_RIM_FREE;
    }
    assert_ok(ps_shape_create_polygon(&shape, 7, points[0]));
    ps_membrane_t *drum = rimmed_drum(shape, 0.08, PS_FLOAT64, 7, rims);
    assert_ok(ps_membrane_set_tension(drum, 1, 0.2 + 3 * next_uniform(&seed)));
    randomize_heights(drum, seed);
    double start = energy_of(drum);
    assert_ok(ps_membrane_step(drum, 3000));
    assert_near(energy_of(drum), start, 1e-11 * start);
    ps_membrane_destroy(drum);
}
END_TEST

/* Weight and pressure act on each node's own area, so the rim does not lag. */
START_TEST(a_free_membrane_falls_as_one)
{
    ps_membrane_t *drum = round_pond(13, (ps_precision_t)_i, PS_RIM_FREE);
    assert_ok(ps_membrane_set_density(drum, 2));
    assert_ok(ps_membrane_set_gravity(drum, 3));
    assert_ok(ps_membrane_add_pressure(drum, 2, NULL, NULL, NULL));
    assert_ok(ps_membrane_advance(drum, 2));
    for (int k = 0; k < 50; k++)
        assert_near(height_at(drum, 0.999 * cos(k), 0.999 * sin(k)),
                    -pow(ps_membrane_time(drum), 2), _i ? 1e-4 : 1e-12);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(a_level_pond_stays_exactly_level)
{
    ps_membrane_t *drum = round_pond(13, (ps_precision_t)_i, PS_RIM_FREE);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, constant_profile, &(double){0.7}));
    double *before = field_of(drum, PS_FIELD_HEIGHT);
    assert_ok(ps_membrane_step(drum, 2000));
    double *after = field_of(drum, PS_FIELD_HEIGHT);
    assert_same_bits(before, after, grid_size(drum) * sizeof *after);
    free(before);
    free(after);
    ps_membrane_destroy(drum);
}
END_TEST

static double ricker(double x, double y, void *centre)
{
    double square = (pow(x - *(double *)centre, 2) + y * y) / (0.15 * 0.15);
    return (1 - square) * exp(-square);
}

/* The shares are those of a separate implementation of the scheme. */
START_TEST(a_pulse_leaves_through_a_round_absorbing_rim)
{
    double centres[] = {0, 0.5}, left[] = {2.4e-4, 2.1e-3};
    for (int i = 0; i < 2; i++) {
        ps_membrane_t *drum = round_pond(64, (ps_precision_t)_i, PS_RIM_ABSORBING);
        assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, ricker, &centres[i]));
        double start = energy_of(drum);
        assert_ok(ps_membrane_advance(drum, 2.2));
        assert_near(energy_of(drum) / start, left[i], 0.15 * left[i]);
        ps_membrane_destroy(drum);
    }
}
END_TEST

static double ridge(double x, double y, void *user)
{
    (void)y;
    (void)user;
    return exp(-pow((x - 2) / 0.3, 2));
}

static double heavy_on_the_right(double x, double y, void *user)
{
    (void)y;
    (void)user;
    return x < 0.1 ? 2 : 3;
}

/* Half of a ridge goes each way.  The rim must match the tension across it, and its own density. */
START_TEST(only_the_absorbing_wall_takes_a_plane_wave)
{
    ps_membrane_t *drum =
        tank(4.01, 1.0 / 32, (ps_rim_t[]){PS_RIM_FREE, PS_RIM_ABSORBING, PS_RIM_FREE, PS_RIM_FREE});
    assert_ok(ps_membrane_set_tension(drum, 3, 7));
    assert_ok(_i ? ps_membrane_fill_field(drum, PS_FIELD_DENSITY, heavy_on_the_right, NULL)
                 : ps_membrane_set_density(drum, 3));
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_HEIGHT, ridge, NULL));
    double start = energy_of(drum);
    assert_ok(ps_membrane_advance(drum, 4));
    assert_near(energy_of(drum) / start, 0.5, 1e-3);
    assert_ok(ps_membrane_advance(drum, 8));
    assert_near(energy_of(drum) / start, 0, 1e-3);
    ps_membrane_destroy(drum);
}
END_TEST

/* The rim's drag takes all the momentum, so the pond comes to rest at v area / perimeter.  The
 * rim's own nodes, with half a cell of it, are right only to first order. */
START_TEST(an_absorbing_rim_stops_a_moving_pond)
{
    ps_membrane_t *drum = round_pond(24, (ps_precision_t)_i, PS_RIM_ABSORBING);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_VELOCITY, constant_profile, &(double){1}));
    assert_ok(ps_membrane_step(drum, 1));
    double *heights = field_of(drum, PS_FIELD_HEIGHT);
    for (size_t i = 0; i < grid_size(drum); i++)
        assert_that(heights[i] >= 0, "node %zu has moved down", i);
    assert_ok(ps_membrane_advance(drum, 20));
    assert_near(height_at(drum, 0, 0), 0.5, 0.25 / 24);
    free(heights);
    ps_membrane_destroy(drum);
}
END_TEST

START_TEST(bad_rims_are_refused)
{
    ps_shape_t *shape;
    ps_membrane_t *drum;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, 1, 1));
    assert_fails(ps_membrane_create_with_rim(&drum, shape, 0.1, PS_FLOAT64, 2, (ps_rim_t[2]){0}),
                 PS_EINVAL, "4 walls");
    assert_fails(
        ps_membrane_create_with_rim(&drum, shape, 0.1, PS_FLOAT64, 1, (ps_rim_t[]){(ps_rim_t)3}),
        PS_EINVAL, "ps_rim_t");
    ps_shape_destroy(shape);
}
END_TEST

REGISTER_TESTS(free_rim, a_rectangle_with_one_fixed_wall_rings_exactly, bad_rims_are_refused)
REGISTER_LOOPS(ponds, 2, an_absorbing_rim_stops_a_moving_pond, a_free_membrane_falls_as_one,
               a_level_pond_stays_exactly_level, only_the_absorbing_wall_takes_a_plane_wave)
REGISTER_LOOPS(free_polygons, 12, a_free_rim_keeps_the_full_step_and_the_energy)
REGISTER_TESTS(slow_free_rim, a_free_disc_sloshes_at_its_bessel_frequency)
REGISTER_LOOPS(slow_absorbing_rim, 2, a_pulse_leaves_through_a_round_absorbing_rim)
