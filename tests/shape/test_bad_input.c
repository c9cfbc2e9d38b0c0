#include "shape/shapes.h"

#define assert_refused(call, words)           \
    do {                                      \
        shape = (ps_shape_t *)&shape;         \
        assert_fails(call, PS_EINVAL, words); \
        ck_assert_ptr_null(shape);            \
    } while (0)

START_TEST(bad_sizes_are_named)
{
    ps_shape_t *shape;
    assert_refused(ps_shape_create_circle(&shape, 0, 0, 0), "radius");
    assert_refused(ps_shape_create_circle(&shape, 1, NAN, 0), "centre");
    assert_refused(ps_shape_create_circle(&shape, 1e-9, 1e9, 0), "too small");
    assert_refused(ps_shape_create_ellipse(&shape, 1, -1, 0, 0), "semi_y");
    assert_refused(ps_shape_create_rectangle(&shape, 0, 0, 1, 0), "empty");
    assert_refused(ps_shape_create_rectangle(&shape, 0, 0, 1e308, 1), "xmax");
    assert_refused(ps_shape_create_stadium(&shape, 1, -1, 0, 0), "length");
    assert_refused(ps_shape_create_regular_polygon(&shape, 2, 1, 0, 0), "empty");
    assert_refused(ps_shape_create_sinai(&shape, 2, 1.5, 0, 0), "empty");
    assert_refused(ps_shape_create_mushroom(&shape, 1, 3, 1, 0, 0), "wider");
    assert_refused(ps_shape_create_cardioid(&shape, INFINITY, 0, 0), "scale");
    assert_refused(ps_shape_create_lorentz_gas(&shape, 1, 3, 0, 6, 0), "parallel");
    assert_refused(ps_shape_create_lorentz_gas(&shape, 1, 30, 0, 31, 1), "overlap");
    /* So long a vector that subtracting the short one from it changes nothing. */
    assert_fails(ps_shape_create_lorentz_gas(&shape, 1, -3, -0x1.8ff86fff1p55, -3, -3), PS_ELIMIT,
                 "times its width");
    assert_fails(ps_shape_create_regular_polygon(&shape, SIZE_MAX, 1, 0, 0), PS_ELIMIT, "sides");
}
END_TEST

START_TEST(a_path_may_not_meet_itself)
{
    ps_shape_t *shape;
    const double bow_tie[] = {0, 0, 1, 1, 1, 0, 0, 1}, pinched[] = {0, 0, 2, 0, 2, 1, 1, 0, 0, 1};
    const double spike[] = {0, 0, 2, 0, 1, 0, 1, 1}, square[] = {0, 0, 1, 0, 1, 1, 0, 1};
    assert_refused(ps_shape_create_polygon(&shape, 4, bow_tie), "walls 0 and 2 meet at (0.5, 0.5)");
    assert_refused(ps_shape_create_polygon(&shape, 5, pinched), "touches itself");
    assert_refused(ps_shape_create_polygon(&shape, 4, spike), "itself");
    assert_refused(ps_shape_create_polygon(&shape, 3, (double[]){0, 0, 1, 1, 2, 2}), "itself");
    assert_refused(ps_shape_create_polygon(&shape, 3, (double[]){0, 0, 1, 1, 2, NAN}), "vertices");
    assert_refused(ps_shape_create_path(&shape, 4, square, (double[]){-3.5, 0, 0, 0}), "crosses");
    assert_refused(ps_shape_create_path(&shape, 4, square, (double[]){7, 0, 0, 0}), "turns[0]");
    assert_refused(ps_shape_create_path(&shape, 2, square, (double[]){1, -1}), "empty");
}
END_TEST

START_TEST(empty_and_periodic_compositions_are_refused)
{
    ps_shape_t *shape, *disc = circle(1, 0, 0), *neighbor = circle(1, 2, 0), *gas;
    assert_ok(ps_shape_create_lorentz_gas(&gas, 1, 3, 0, 0, 3));
    assert_refused(ps_shape_create_intersection(&shape, disc, neighbor), "empty");
    assert_refused(ps_shape_create_difference(&shape, disc, disc), "empty");
    assert_refused(ps_shape_create_difference(&shape, gas, disc), "periodic");
    assert_refused(ps_shape_create_difference(&shape, disc, NULL), "NULL");
    assert_refused(ps_shape_create_with_discs(&shape, disc, 2, (double[]){0, 0, 0.1, 0, 0, -1}),
                   "disc 1");
    assert_refused(ps_shape_create_with_discs(&shape, disc, 1, (double[]){0, 0, 1e-20}),
                   "too small");
    assert_refused(ps_shape_create_scaled(&shape, disc, -1, 0, 0), "factor");
    assert_refused(ps_shape_create_translated(&shape, disc, 1e20, 0), "too small");
    ps_shape_destroy(disc);
    ps_shape_destroy(neighbor);
    ps_shape_destroy(gas);
}
END_TEST

static double offset_disc(double x, double y, void *offset)
{
    return *(double *)offset - x * x - y * y;
}

START_TEST(bad_callbacks_are_named)
{
    ps_shape_t *shape;
    double offset = -1;
    assert_refused(ps_shape_create_implicit(&shape, offset_disc, &offset, -1, -1, 1, 1), "empty");
    assert_refused(ps_shape_create_implicit(&shape, NULL, NULL, -1, -1, 1, 1), "function");
    offset = NAN;
    assert_fails(ps_shape_create_implicit(&shape, offset_disc, &offset, -1, -1, 1, 1), PS_ECALLBACK,
                 "NaN");
    offset = 1;
    assert_ok(ps_shape_create_implicit(&shape, offset_disc, &offset, -1, -1, 1, 1));
    uint8_t inside;
    assert_fails(ps_shape_contains(shape, 1, (double[]){NAN, 0}, &inside), PS_EINVAL, "points");
    ps_shape_destroy(shape);
}
END_TEST

REGISTER_TESTS(bad_shapes, bad_sizes_are_named, a_path_may_not_meet_itself,
               empty_and_periodic_compositions_are_refused, bad_callbacks_are_named)
