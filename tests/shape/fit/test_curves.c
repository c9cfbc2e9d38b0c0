#include "shape/shapes.h"

static int curve(double t, double *point, void *kind)
{
    double c = cos(t), s = sin(t);
    const double points[][2] = {
        {2 * c, -s}, {c * c * c, s * s * s}, {s, 2 * s * c}, {(float)c, (float)s}};
    point[0] = points[*(int *)kind][0];
    point[1] = points[*(int *)kind][1];
    return 0;
}

static ps_shape_t *parametric(int kind)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_parametric(&shape, curve, &kind, 0.3, 0.3 + 2 * M_PI));
    expect_sound_table(shape);
    return shape;
}

/* A clockwise ellipse, the astroid, and a circle in single precision. */
START_TEST(parametric_curves_are_measured)
{
    expect_measures(parametric(0), 2 * M_PI, 9.6884482205476762, 1e-14);
    expect_measures(parametric(1), 3 * M_PI / 8, 6, 1e-8);
    expect_measures(parametric(3), M_PI, 2 * M_PI, 1e-7);
}
END_TEST

static double hexagon(double phi, void *user)
{
    (void)user;
    return 1 / cos(remainder(phi, M_PI / 3));
}

static double stepped(double phi, void *user)
{
    (void)user;
    return phi > 1 && phi < 2 ? 2 : 1;
}

START_TEST(a_polar_curve_has_its_corners)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_polar(&shape, hexagon, NULL, 0, 0));
    expect_sound_table(shape);
    expect_measures(shape, 2 * sqrt(3), 4 * sqrt(3), 1e-13);
}
END_TEST

/* A cubic spline errs by at most 5 h^4 / 384.  Through the corners of the unit square its tangents
 * are (3 / 4, 3 / 4), so each span rises by 3 / 16. */
START_TEST(a_spline_passes_through_its_points)
{
    double points[400][2];
    for (int i = 0; i < 400; i++) {
        points[i][0] = cos(M_PI * i / 200);
        points[i][1] = sin(M_PI * i / 200);
    }
    ps_shape_t *shape;
    assert_ok(ps_shape_create_spline(&shape, 400, points[0]));
    expect_measures(shape, M_PI, 2 * M_PI, 5 * pow(M_PI / 200, 4) / 384);
    assert_ok(ps_shape_create_spline(&shape, 5, (double[]){0, 0, 0, 1, 1, 1, 1, 0, 0, 0}));
    ck_assert(contains(shape, 0.5, 1.1875 - 1e-10) && !contains(shape, 0.5, 1.1875 + 1e-10));
    expect_sound_table(shape);
    ps_shape_destroy(shape);
}
END_TEST

/* The parabola y = 1 - x^2 as a cubic, over a half circle. */
START_TEST(a_path_mixes_bezier_curves_and_arcs)
{
    ps_shape_t *shape;
    const double controls[] = {1 / 3.0, 4 / 3.0, -1 / 3.0, 4 / 3.0, -1, 0, 1, 0};
    assert_ok(ps_shape_create_bezier_path(&shape, 2, (double[]){1, 0, -1, 0}, controls,
                                          (double[]){0, M_PI}));
    ck_assert_uint_eq(ps_shape_wall_count(shape), 2);
    expect_sound_table(shape);
    expect_measures(shape, 4 / 3.0 + M_PI / 2, sqrt(5) + asinh(2) / 2 + M_PI, 1e-14);
}
END_TEST

START_TEST(open_and_crossing_curves_are_refused_with_the_place)
{
    ps_shape_t *shape;
    assert_fails(ps_shape_create_parametric(&shape, curve, &(int){0}, 0, 6), PS_EINVAL,
                 "open: it starts at (2, ");
    assert_fails(ps_shape_create_parametric(&shape, curve, &(int){2}, 1, 1 + 2 * M_PI), PS_EINVAL,
                 "crosses itself");
    assert_fails(ps_shape_create_polar(&shape, stepped, NULL, 0, 0), PS_EINVAL, "at 1 it jumps");
    assert_fails(ps_shape_create_spline(&shape, 4, (double[]){0, 0, 2, 2, 2, 0, 0, 2}), PS_EINVAL,
                 "at (1, 1)");
}
END_TEST

REGISTER_TESTS(curves, parametric_curves_are_measured, a_polar_curve_has_its_corners,
               a_spline_passes_through_its_points, a_path_mixes_bezier_curves_and_arcs,
               open_and_crossing_curves_are_refused_with_the_place)
