#include "shape/shapes.h"

#include <stdlib.h>

static const double rounding = 2e-15;

START_TEST(named_shapes_have_their_area_and_perimeter)
{
    expect_measures(circle(3, 1, 2), 9 * M_PI, 6 * M_PI, rounding);
    expect_measures(ellipse(2, 1), 2 * M_PI, 9.6884482205476762, rounding); /* 8 E(3/4) */
    expect_measures(ellipse(1, 2), 2 * M_PI, 9.6884482205476762, rounding);
    expect_measures(rectangle(1, 2, 4, 4), 6, 10, rounding);
    expect_measures(stadium(), 4 + M_PI, 4 + 2 * M_PI, rounding);
    expect_measures(sinai(), 4 - M_PI / 4, 8 + M_PI, rounding);
    expect_measures(l_shape(), 3, 8, rounding);
    expect_measures(mushroom(), 1 + M_PI / 2, 4 + M_PI, rounding);
    expect_measures(cardioid(), 1.5 * M_PI, 8, 1e-10);
    ps_shape_t *shape;
    assert_ok(ps_shape_create_regular_polygon(&shape, 6, 2, 1, 1));
    expect_measures(shape, 6 * sqrt(3), 12, rounding);
    assert_ok(ps_shape_create_stadium(&shape, 1, 0, 0, 0));
    expect_measures(shape, M_PI, 2 * M_PI, rounding);
    assert_ok(ps_shape_create_mushroom(&shape, 1, 2, 1, 0, 0));
    expect_measures(shape, 2 + M_PI / 2, 4 + M_PI, rounding);
}
END_TEST

static void expect_bounds(ps_shape_t *shape, const double expected[4], double tolerance)
{
    double bounds[4];
    assert_ok(ps_shape_get_bounds(shape, bounds));
    for (int i = 0; i < 4; i++)
        assert_near(bounds[i], expected[i], tolerance);
    ps_shape_destroy(shape);
}

START_TEST(bounds_are_tight)
{
    expect_bounds(circle(0.3, 0, 0), (double[]){-0.3, -0.3, 0.3, 0.3}, 0);
    expect_bounds(ellipse(0.7, 0.1), (double[]){-0.7, -0.1, 0.7, 0.1}, 0);
    expect_bounds(rectangle(0.1, 0.2, 0.3, 0.7), (double[]){0.1, 0.2, 0.3, 0.7}, 0);
    expect_bounds(stadium(), (double[]){-2, -1, 2, 1}, 0);
    expect_bounds(mushroom(), (double[]){-1, -1, 1, 1}, 0);
    expect_bounds(cardioid(), (double[]){-0.25, -0.75 * sqrt(3), 2, 0.75 * sqrt(3)}, 0);
    double half = sqrt(2.5), sagitta = tan(0.025);
    expect_bounds(rotated(ellipse(2, 1), M_PI / 4), (double[]){-half, -half, half, half}, rounding);
    expect_bounds(path(2, (double[]){-1, 0, 1, 0}, (double[]){0.1, 0.1}),
                  (double[]){-1, -sagitta, 1, sagitta}, rounding);
}
END_TEST

START_TEST(polygons_take_any_orientation_and_repeats)
{
    ps_shape_t *closed = polygon(4, (double[]){0, 0, 0, 3, 4, 0, 0, 0});
    ck_assert_uint_eq(ps_shape_wall_count(closed), 3);
    expect_measures(closed, 6, 12, rounding);
    expect_measures(polygon(7, (double[]){0, 0, 0, 0, 2, 0, 4, 0, 4, 0, 0, 3, 0, 3}), 6, 12,
                    rounding);
}
END_TEST

/* A chord of length 2 cuts R^2 (a - sin a) / 2 from a circle of radius 1 / sin(a / 2). */
START_TEST(arcs_have_any_span)
{
    const double spans[] = {0.2, 0.3, 2, M_PI, 4, 6.2};
    for (size_t i = 0; i < COUNT_OF(spans); i++) {
        for (int sign = -1; sign < 2; sign += 2) {
            double span = spans[i], radius = 1 / sin(span / 2);
            ps_shape_t *shape = path(2, (double[]){-1, 0, 1, 0}, (double[]){0, sign * span});
            double height = tan(span / 4);
            ck_assert(contains(shape, 0, sign * height * 0.999));
            ck_assert(!contains(shape, 0, sign * height * 1.001) &&
                      !contains(shape, 0, -sign * 1e-9));
            expect_measures(shape, radius * radius * (span - sin(span)) / 2, 2 + radius * span,
                            1e-13);
        }
    }
    const double square[] = {0, 0, 1, 0, 1, 1, 0, 1};
    expect_measures(path(4, square, (double[]){1e-9, 0, 0, 0}), 1 + 1e-9 / 12, 4, rounding);
    expect_measures(path(4, square, (double[]){-M_PI / 2, -M_PI / 2, -M_PI / 2, -M_PI / 2}),
                    2 - M_PI / 2, M_PI * sqrt(2), 1e-14);
}
END_TEST

/* The grid puts points on the walls, and on the chords of the arcs. */
START_TEST(points_on_a_grid_are_placed_rightly)
{
    ps_shape_t *shape = stadium();
    for (int i = -20; i <= 20; i++) {
        for (int j = -10; j <= 10; j++) {
            int beyond = abs(i) > 8 ? abs(i) - 8 : 0;
            assert_that(contains(shape, i / 8.0, j / 8.0) == (beyond * beyond + j * j <= 64),
                        "wrong at (%d, %d) / 8", i, j);
        }
    }
    ps_shape_destroy(shape);
}
END_TEST

START_TEST(a_lorentz_gas_takes_any_basis)
{
    ps_shape_t *gas;
    assert_ok(ps_shape_create_lorentz_gas(&gas, 1, 3, 0, -20, -4));
    double vectors[4];
    assert_ok(ps_shape_get_lattice(gas, vectors));
    assert_same_bits(vectors, ((double[]){3, 0, -1, 4}), sizeof vectors);
    ck_assert(ps_shape_is_periodic(gas) && ps_shape_is_closed(gas));
    ck_assert(!contains(gas, 3000 - 7 + 0.7, 28.7) && contains(gas, 3000 - 7 + 0.71, 28.71));
    expect_measures(scaled(rotated(gas, 1), 2), 4 * (12 - M_PI), 4 * M_PI, rounding);
}
END_TEST

START_TEST(an_outline_lists_loops_and_walls)
{
    ps_shape_t *shape = sinai();
    double points[2 * 64];
    int64_t walls[64];
    size_t count, needed;
    assert_ok(ps_shape_get_outline(shape, 1e-3, 0, NULL, NULL, &needed));
    assert_fails(ps_shape_get_outline(shape, 1e-3, 5, points, walls, &count), PS_EINVAL, "points");
    assert_ok(ps_shape_get_outline(shape, 1e-3, 64, points, walls, &count));
    ck_assert_uint_eq(count, needed);
    assert_same_bits(points, ((double[]){-1, -1, 1, -1, 1, 1, -1, 1, -1, -1}), 10 * sizeof(double));
    assert_same_bits(walls, ((int64_t[]){0, 1, 2, 3, -1, -1, 4}), 7 * sizeof(int64_t));
    ck_assert(isnan(points[10]) && points[12] == 0.5 && points[15] < 0); /* clockwise */
    for (const double *row = points + 12; row < points + 2 * count - 2; row += 2) {
        assert_near(hypot(row[0], row[1]), 0.5, rounding);
        assert_near(hypot(row[0] + row[2], row[1] + row[3]) / 2, 0.5, 1e-3);
    }
    ps_shape_destroy(shape);
}
END_TEST

START_TEST(size_and_place_do_not_matter)
{
    const double factors[] = {1e-30, 1e-9, 1e30};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        double factor = factors[i];
        ps_shape_t *shape = translated(scaled(rotated(mushroom(), 0.7), factor), 1e4 * factor, 0);
        expect_measures(shape, (1 + M_PI / 2) * factor * factor, (4 + M_PI) * factor, 1e-11);
    }
}
END_TEST

REGISTER_TESTS(builtin, named_shapes_have_their_area_and_perimeter, bounds_are_tight,
               polygons_take_any_orientation_and_repeats, arcs_have_any_span,
               points_on_a_grid_are_placed_rightly, a_lorentz_gas_takes_any_basis,
               an_outline_lists_loops_and_walls, size_and_place_do_not_matter)
