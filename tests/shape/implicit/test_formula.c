#include "shape/shapes.h"

static ps_shape_t *formula(const char *text)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_formula(&shape, text, -1, -1, 1, 1));
    return shape;
}

START_TEST(a_disc_can_be_written_in_many_ways)
{
    const char *texts[] = {"1 - x^2 - y^2", "x^2 + y^2 <= 1", "sqrt(1 - x^2) - abs(y)",
                           "1 / hypot(x, y) - 1", "(1 - x^2 - y^2)^3"};
    expect_measures(formula(texts[_i]), M_PI, 2 * M_PI, 1e-13);
}
END_TEST

REGISTER_LOOPS(formula_discs, 5, a_disc_can_be_written_in_many_ways)

/* The function is level round the hole, so nothing but intervals can find it. */
START_TEST(intervals_find_a_hole_with_no_tails)
{
    expect_measures(formula("min(1 - x^2 - y^2, 1e-3, hypot(x - 0.3, y - 0.21) - 1e-6)"),
                    M_PI * (1 - 1e-12), 2 * M_PI * (1 + 1e-6), 1e-14);
}
END_TEST

/* Cancellation makes the sign of this cardioid random round its cusp. */
START_TEST(a_blurred_cusp_is_traced_once)
{
    ps_shape_t *shape;
    const char *text = "x^2 + y^2 + x + 0.25 - (x^2 + y^2 - 0.25)^2";
    assert_ok(ps_shape_create_formula(&shape, text, -1.1, -1.4, 1.6, 1.4));
    expect_measures(shape, 1.5 * M_PI, 8, 1e-5);
}
END_TEST

/* Robnik's polynomial is zero at (-a, 0), and positive around it.  Within 1e-9 of that point its
 * computed sign is random. */
START_TEST(an_isolated_zero_makes_no_wall)
{
    ps_shape_t *shape;
    const char *text = "a = 0.25; x^2 + y^2 + 2*a*x + a^2 - (x^2 + y^2 - a^2)^2";
    assert_ok(ps_shape_create_formula(&shape, text, -1.1, -1.4, 1.6, 1.4));
    double points[1024][2];
    size_t count;
    assert_ok(ps_shape_get_outline(shape, 0.1, 1024, points[0], NULL, &count));
    for (size_t i = 0; i < count; i++)
        ck_assert(!isnan(points[i][0]));
    ps_shape_destroy(shape);
}
END_TEST

START_TEST(parameters_replace_their_defaults)
{
    ps_shape_t *shape;
    const char *names[] = {"a"};
    assert_ok(ps_shape_create_formula_detailed(&shape, "param a = 1; a^2 - x^2 - y^2",
                                               (double[]){-1, -1, 1, 1}, 1, names, &(double){0.5}));
    expect_measures(shape, M_PI / 4, M_PI, 1e-14);
    assert_ok(
        ps_shape_create_polar_formula(&shape, "a * (1 + cos(phi))", 3, 0, 1, names, &(double){2}));
    ck_assert(contains(shape, 6.9, 0) && !contains(shape, 2.9, 0));
    expect_measures(shape, 6 * M_PI, 16, 1e-8);
}
END_TEST

START_TEST(bad_formulas_are_named)
{
    ps_shape_t *shape;
    assert_fails(ps_shape_create_formula(&shape, "1 - z", -1, -1, 1, 1), PS_EINVAL, "column 5");
    assert_fails(ps_shape_create_formula(&shape, "-1 - x^2", -1, -1, 1, 1), PS_EINVAL, "empty");
    assert_fails(ps_shape_create_polar_formula(&shape, "sqrt(cos(phi))", 0, 0, 0, NULL, NULL),
                 PS_EINVAL, "NaN at phi");
}
END_TEST

REGISTER_TESTS(formulas, an_isolated_zero_makes_no_wall, a_blurred_cusp_is_traced_once,
               intervals_find_a_hole_with_no_tails, parameters_replace_their_defaults,
               bad_formulas_are_named)
