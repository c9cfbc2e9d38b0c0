/* Functions whose walls are hard to follow. */
#include "shape/shapes.h"

static double steep_disc(double x, double y, void *kind)
{
    double v = 1 - x * x - y * y, single_x = (float)x, single_y = (float)y;
    double values[] = {v * v * v,       tanh(300 * v),
                       cbrt(v),         v > 0 ? v : 1000 * v,
                       v >= 0 ? 0 : -1, 1 - single_x * single_x - single_y * single_y};
    return values[*(int *)kind];
}

/* In a disc x vy - y vx is conserved.  The last function works in single precision. */
START_TEST(any_function_of_a_disc_gives_its_orbits)
{
    ps_shape_t *shape;
    ps_billiard_t *billiard;
    double rows[100][5];
    size_t count;
    assert_ok(ps_shape_create_implicit(&shape, steep_disc, &_i, -1.1, -1.1, 1.1, 1.1));
    assert_ok(ps_billiard_create(&billiard, shape));
    ps_billiard_trace(billiard, (double[]){0.1, 0.5, 1, 0.1}, INFINITY, 100, rows[0], NULL, NULL,
                      &count);
    ck_assert_uint_eq(count, 100);
    assert_near(rows[99][1] * rows[99][4] - rows[99][2] * rows[99][3], -0.49,
                _i < 5 ? 1e-11 : 1e-3);
    ps_billiard_destroy(billiard);
    expect_measures(shape, M_PI, 2 * M_PI, _i < 5 ? 1e-14 : 2e-7);
}
END_TEST

REGISTER_LOOPS(steep_functions, 6, any_function_of_a_disc_gives_its_orbits)

static double singular(double x, double y, void *kind)
{
    double square = x * x + y * y, disc = 1 - square;
    switch (*(int *)kind) {
    case 0: /* a diamond, whose origin is a corner */
        return 1 - fabs(x) - fabs(y);
    case 1: /* a stadium, whose curvature jumps */
        return 0.5 - hypot(fmax(fabs(x) - 0.5, 0), y);
    case 2: /* the astroid, with four cusps */
        return 1 - cbrt(x * x) - cbrt(y * y);
    case 3: /* the lemniscate, which crosses itself */
        return x * x - y * y - square * square;
    case 4: /* a cardioid, which cancellation blurs at its cusp */
        return square + x + 0.25 - (square - 0.25) * (square - 0.25);
    case 5: /* two circles that touch */
        return fmin(disc, (x - 0.5) * (x - 0.5) + y * y - 0.25);
    default: /* a slit far narrower than the grid's cells, from the centre to the rim */
        return fmin(disc, fmax(fabs(y - 0.3 * x) / sqrt(1.09) - 1e-7, -(x + 0.3 * y)));
    }
}

START_TEST(corners_cusps_and_slits_are_followed)
{
    const double expected[][3] = {{2, 4 * sqrt(2), 1e-14},
                                  {1 + M_PI / 4, 2 + M_PI, 1e-14},
                                  {3 * M_PI / 8, 6, 1e-8},
                                  {1, 5.2441151085842396, 1e-13},
                                  {1.5 * M_PI, 8, 1e-5},
                                  {0.75 * M_PI, 3 * M_PI, 1e-13},
                                  {M_PI - 2e-7, 2 * M_PI + 2, 1e-13}};
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, singular, &_i, -1.6, -1.6, 1.6, 1.6));
    expect_sound_table(shape);
    expect_measures(translated(shape, 0.25, 0), expected[_i][0], expected[_i][1], expected[_i][2]);
}
END_TEST

REGISTER_LOOPS(singular_walls, 7, corners_cusps_and_slits_are_followed)

/* The hole has a radius of 1e-6.  Within the bounds |Hessian| <= 2 * 3.2 + 2 * 2.9 * 3.6 + 2 < 40.
 */
static double pierced(double x, double y, void *user)
{
    (void)user;
    return (1 - x * x - y * y) * ((x - 0.3) * (x - 0.3) + (y - 0.21) * (y - 0.21) - 1e-12);
}

START_TEST(a_bound_finds_a_tiny_hole)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit_detailed(&shape, pierced, NULL, NULL,
                                                (double[]){-1, -1, 1, 1}, 40, 0));
    expect_measures(shape, M_PI * (1 - 1e-12), 2 * M_PI * (1 + 1e-6), 1e-14);
}
END_TEST

START_TEST(a_cusp_can_be_moved_far_and_put_in_a_large_room)
{
    expect_measures(translated(cardioid(), 1e6, 0), 1.5 * M_PI, 8, 1e-7);
    expect_measures(difference(rectangle(-1e5, -2, 3, 2), cardioid()), 400012 - 1.5 * M_PI, 200022,
                    1e-12);
}
END_TEST

REGISTER_TESTS(small_features, a_bound_finds_a_tiny_hole,
               a_cusp_can_be_moved_far_and_put_in_a_large_room)
