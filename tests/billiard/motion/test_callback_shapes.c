/* Finding the wall of a callback. */
#include "billiard/billiards.h"

/* The unit disc less a slanted needle, 0.6 long and 2e-7 thick at most, as one function. */
static double needle(double x, double y, void *user)
{
    (void)user;
    double across = y - 0.1 * x - 0.013, along = x / 0.3;
    return (1 - x * x - y * y) * (across * across + 1e-14 * (along * along - 1));
}

static int needle_gradient(double x, double y, double *gradient, void *user)
{
    (void)user;
    double across = y - 0.1 * x - 0.013, along = x / 0.3, disc = 1 - x * x - y * y;
    double outside = across * across + 1e-14 * (along * along - 1);
    gradient[0] = -2 * x * outside + disc * (-0.2 * across + 2e-14 * along / 0.3);
    gradient[1] = -2 * y * outside + disc * 2 * across;
    return 0;
}

START_TEST(with_a_bound_no_wall_is_too_thin)
{
    const formula_t formula = {needle, needle_gradient, {-1, -1, 1, 1}, 30};
    ps_billiard_t *billiard = billiard_in(implicit(&formula, WITH_BOUND, NULL));
    uint64_t seed = 5;
    for (int trial = 0; trial < 300; trial++) {
        double x = 0.58 * next_uniform(&seed) - 0.29, from = next_uniform(&seed) - 0.5;
        const row_t *row = &trace(billiard, from, 0.7, x - from, 0.1 * x + 0.013 - 0.7, 1)->rows[1];
        assert_near(row->t, 1, 1e-6);
        ck_assert_double_gt(row->vy, 0);
    }
    ps_billiard_destroy(billiard);
}
END_TEST

/* The unit disc with a ditch of half-width 1e-3 along x = 0.3001, which has no tails to betray it.
 */
static double ditch(double x, double y, void *user)
{
    (void)user;
    double across = (x - 0.3001) / 2e-3, bump = across * across < 1 ? 1 - across * across : 0;
    return (1 - x * x - y * y) * (1 - bump * bump / 0.5625) - (x * x + y * y > 1 ? 9 * bump : 0);
}

START_TEST(a_resolution_finds_what_is_as_wide)
{
    ps_shape_t *shape;
    const double bounds[4] = {-1, -1, 1, 1};
    assert_ok(
        ps_shape_create_implicit_detailed(&shape, ditch, NULL, NULL, bounds, INFINITY, 1.5e-3));
    assert_near(trace_in(shape, 0, 0, 1, 0, 1)->rows[1].x, 0.2991, 1e-12);
}
END_TEST

static double shrinking_disc(double x, double y, void *radius)
{
    return *(double *)radius * *(double *)radius - x * x - y * y;
}

START_TEST(a_table_keeps_the_wall_that_it_was_made_with)
{
    double radius = 1;
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, shrinking_disc, &radius, -1, -1, 1, 1));
    radius = NAN;
    expect_row(&trace_in(shape, 0, 0, 1, 0, 2)->rows[2], (row_t){3, -1, 0, 1, 0}, 1e-11);
}
END_TEST

static double weighted_ellipse(double x, double y, void *weight)
{
    return *(double *)weight * (1 - x * x / 4 - y * y);
}

START_TEST(the_scale_of_a_callback_does_not_matter)
{
    row_t expected = trace_in(ellipse(2, 1), 0.1, 0.2, 0.8, 0.6, 10)->rows[10];
    double weights[] = {1e-250, 3e250};
    for (int i = 0; i < 4; i++) {
        ps_shape_t *shape;
        assert_ok(ps_shape_create_implicit_detailed(&shape, weighted_ellipse, NULL, &weights[i / 2],
                                                    ellipse_formula.bounds,
                                                    i % 2 ? 2 * weights[i / 2] : INFINITY, 0));
        expect_row(&trace_in(shape, 0.1, 0.2, 0.8, 0.6, 10)->rows[10], expected, 2e-11);
    }
}
END_TEST

/* The half plane's wall runs on beyond the dome, where it must not stop anything. */
START_TEST(only_the_part_of_a_callback_that_remains_is_a_wall)
{
    ps_shape_t *dome =
        intersection(implicit(&half_plane_formula, WITH_BOUND, NULL), circle(0.5, 0, 0));
    ps_billiard_t *billiard = billiard_in(difference(rectangle(-1, -1, 1, 1), dome));
    expect_row(&trace(billiard, 0.4, -0.5, 0, 1, 1)->rows[1], (row_t){0.5, 0.4, 0, 0, -1}, 1e-14);
    expect_row(&trace(billiard, 0.6, -0.5, 0, 1, 1)->rows[1], (row_t){1.5, 0.6, 1, 0, -1}, 1e-14);
    expect_row(&trace(billiard, 0.2, -0.2, 0, -1, 1)->rows[1], (row_t){0.8, 0.2, -1, 0, 1}, 1e-14);
    ps_billiard_destroy(billiard);
}
END_TEST

/* Inside the unit disc, and in a slit 2e-5 wide that runs on from it between the grid's nodes. */
static double keyhole(double x, double y, void *user)
{
    (void)user;
    return fmax(1 - x * x - y * y, 1e-10 - (y - 0.003) * (y - 0.003));
}

START_TEST(a_slit_between_the_nodes_of_the_grid_is_followed)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, keyhole, NULL, -2, -2, 2, 2));
    const orbit_t *orbit =
        trace_in(intersection(shape, rectangle(-1.5, -1.5, 1.5, 1.5)), 0, 0.003, 1, 0, 2);
    expect_row(&orbit->rows[2], (row_t){4.5, -1.5, 0.003, 1, 0}, 1e-14);
}
END_TEST

REGISTER_TESTS(callbacks, with_a_bound_no_wall_is_too_thin, a_resolution_finds_what_is_as_wide,
               a_table_keeps_the_wall_that_it_was_made_with,
               the_scale_of_a_callback_does_not_matter,
               a_slit_between_the_nodes_of_the_grid_is_followed,
               only_the_part_of_a_callback_that_remains_is_a_wall)
