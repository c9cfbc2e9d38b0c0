#include "shape/shapes.h"

static const double traced = 1e-13;

START_TEST(smooth_callbacks_are_measured)
{
    expect_measures(implicit(&circle_formula, _i, NULL), M_PI, 2 * M_PI, traced);
    expect_measures(implicit(&ellipse_formula, _i, NULL), 2 * M_PI, 9.6884482205476762, traced);
    ps_shape_t *shape = implicit(&superellipse_formula, _i, NULL);
    ck_assert(ps_shape_is_closed(shape) && ps_shape_wall_count(shape) == 1);
    assert_near(ps_shape_area(shape), 4 * pow(tgamma(1.25), 2) / tgamma(1.5), 4 * traced);
    ps_shape_destroy(shape);
}
END_TEST

START_TEST(callbacks_move_and_compose)
{
    ps_shape_t *moved =
        translated(scaled(rotated(implicit(&ellipse_formula, _i, NULL), M_PI / 2), 3), 5, 0);
    ck_assert(contains(moved, 5, 5.99) && !contains(moved, 8.01, 0) && contains(moved, 2.01, 0));
    expect_measures(moved, 18 * M_PI, 3 * 9.6884482205476762, traced);
    ps_shape_t *disc = implicit(&circle_formula, _i, NULL);
    expect_measures(intersection(disc, translated(implicit(&circle_formula, _i, NULL), 0.6, 0.8)),
                    2 * M_PI / 3 - sqrt(3) / 2, 4 * M_PI / 3, traced);
    expect_measures(difference(rectangle(-1, -1, 1, 1), implicit(&circle_formula, _i, NULL)),
                    4 - M_PI, 8 + 2 * M_PI, traced);
    expect_measures(intersection(circle(1, 0, 0), implicit(&circle_formula, _i, NULL)), M_PI,
                    2 * M_PI, traced);
    ps_shape_t *dome = intersection(implicit(&half_plane_formula, _i, NULL), circle(0.5, 0, 0));
    ps_shape_t *table = rotated(difference(rectangle(-1, -1, 1, 1), dome), M_PI);
    ck_assert(contains(table, 0, 0.2) && !contains(table, 0, -0.2));
    expect_measures(table, 4 - M_PI / 8, 9 + M_PI / 2, traced);
}
END_TEST

START_TEST(open_callbacks_close_each_other)
{
    ps_shape_t *shape = NULL;
    for (int side = 0; side < 3; side++) {
        ck_assert(!ps_shape_is_closed(shape));
        ps_shape_t *half = implicit(&half_plane_formula, _i, NULL);
        half = rotated(translated(half, 0, -0.5), side * 2 * M_PI / 3);
        shape = shape ? intersection(shape, half) : half;
    }
    ck_assert(ps_shape_is_closed(shape));
    expect_measures(shape, 0.75 * sqrt(3), 3 * sqrt(3), traced);
    shape = intersection(implicit(&half_plane_formula, _i, NULL), rectangle(-4, -4, 4, 4));
    ck_assert(ps_shape_is_closed(shape));
    expect_measures(shape, 32, 24, traced);
    shape = difference(rectangle(-4, -4, 4, 4), implicit(&half_plane_formula, _i, NULL));
    ck_assert(ps_shape_is_closed(shape));
    expect_measures(shape, 32, 24, traced);
}
END_TEST

REGISTER_LOOPS(implicit, KNOWLEDGE_LEVELS, smooth_callbacks_are_measured,
               callbacks_move_and_compose, open_callbacks_close_each_other)

static double weighted_disc(double x, double y, void *weight)
{
    return *(double *)weight * (1 - x * x - y * y);
}

static double indicator(double x, double y, void *user)
{
    (void)user;
    return x * x + y * y <= 1 ? 0 : -1;
}

static double square_by_maximum(double x, double y, void *user)
{
    (void)user;
    return 1 - fmax(fabs(x), fabs(y));
}

static double square_by_product(double x, double y, void *user)
{
    (void)user;
    return (1 - x * x) * (1 - y * y);
}

static double speck(double x, double y, void *user)
{
    (void)user;
    return 1e-10 - (x - 0.3) * (x - 0.3) - (y - 0.1) * (y - 0.1);
}

static ps_shape_t *within_unit_bounds(ps_boundary_fn function, void *user)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, function, user, -1, -1, 1, 1));
    ck_assert(ps_shape_is_closed(shape));
    return shape;
}

START_TEST(only_the_sign_of_a_callback_matters)
{
    expect_measures(within_unit_bounds(weighted_disc, &(double){1e-250}), M_PI, 2 * M_PI, traced);
    expect_measures(within_unit_bounds(weighted_disc, &(double){1e250}), M_PI, 2 * M_PI, traced);
    expect_measures(within_unit_bounds(indicator, NULL), M_PI, 2 * M_PI, traced);
    expect_measures(difference(rectangle(0, -2, 2, 2), within_unit_bounds(indicator, NULL)),
                    8 - M_PI / 2, 10 + M_PI, traced);
}
END_TEST

START_TEST(a_callback_may_be_zero_all_along_its_bounds)
{
    expect_measures(within_unit_bounds(square_by_maximum, NULL), 4, 8, traced);
    expect_measures(within_unit_bounds(square_by_product, NULL), 4, 8, traced);
}
END_TEST

START_TEST(a_shape_between_the_nodes_of_the_grid_is_found)
{
    expect_measures(within_unit_bounds(speck, NULL), M_PI * 1e-10, M_PI * 2e-5, 1e-9);
}
END_TEST

REGISTER_TESTS(awkward_callbacks, only_the_sign_of_a_callback_matters,
               a_callback_may_be_zero_all_along_its_bounds,
               a_shape_between_the_nodes_of_the_grid_is_found)
