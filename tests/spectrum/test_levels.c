#include "spectrum/spectra.h"

static levels_t exact;

START_TEST(the_disc_has_a_thousand_bessel_zeros)
{
    expect_lowest(spectrum_of(unit_disc()), 1000, disc_levels(66), 1e-6 / 66);
}
END_TEST

START_TEST(a_range_holds_the_levels_between_its_ends)
{
    const levels_t *all = disc_levels(44);
    ps_spectrum_t *spectrum = spectrum_of(unit_disc());
    assert_ok(ps_spectrum_find_between(spectrum, 42, 43));
    const levels_t *found = read_levels(spectrum);
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (all->k[i] >= 42 && all->k[i] <= 43)
            assert_near(found->k[count++], all->k[i], 1e-6);
    ck_assert_uint_gt(count, 10);
    ck_assert_uint_eq(found->count, count);
    assert_ok(ps_spectrum_find_between(spectrum, 0, 2.4));
    ck_assert_uint_eq(ps_spectrum_level_count(spectrum), 0);
    ps_spectrum_destroy(spectrum);
}
END_TEST

/* Level, and its square from the scaling method in a basis of Hankel functions. */
static const double stadium[][2] = {
    {1, 3.189184}, {100, 195.21873}, {500, 920.1137}, {1000, 1819.5613}};

START_TEST(the_stadium_has_its_known_levels)
{
    ps_spectrum_t *spectrum = spectrum_of(bunimovich_stadium());
    double k = sqrt(stadium[_i][1]);
    if (stadium[_i][0] <= 100)
        assert_ok(ps_spectrum_find_lowest(spectrum, (size_t)stadium[_i][0]));
    else
        assert_ok(ps_spectrum_find_between(spectrum, k - 0.1, k + 1e-4));
    const levels_t *found = read_levels(spectrum);
    assert_near(found->k[found->count - 1], k, 1e-6);
    ps_spectrum_destroy(spectrum);
}
END_TEST

/* Width and turn.  A turned square repeats its levels up to four times, with no mirror to part
 * them. */
static const double rectangles[][2] = {{1, 0.3}, {1 + 1e-5, 0.3}, {1.003, 1}, {12, 0}};

START_TEST(a_rectangle_has_its_sums_of_squares)
{
    exact.count = 0;
    for (int m = 1; m < 60; m++)
        for (int n = 1; n < 20; n++)
            append_level(&exact, M_PI * hypot(m / rectangles[_i][0], n));
    sort_levels(&exact);
    expect_lowest(spectrum_of(turned(rectangle_of(rectangles[_i][0], 1), rectangles[_i][1])), 50,
                  &exact, 1e-7);
}
END_TEST

START_TEST(the_equilateral_triangle_has_lames_levels)
{
    exact.count = 0;
    for (int m = 1; m < 20; m++)
        for (int n = 1; n < 20; n++)
            append_level(&exact, 4 * M_PI / 3 * sqrt(m * m + m * n + n * n));
    sort_levels(&exact);
    ps_shape_t *shape;
    assert_ok(ps_shape_create_regular_polygon(&shape, 3, 1 / sqrt(3), 0, 0));
    expect_lowest(spectrum_of(shape), 40, &exact, 1e-7);
}
END_TEST

/* Its corners are singular.  This k^2 is the published one, for sides of 1. */
START_TEST(the_hexagon_has_its_known_lowest_level)
{
    exact = (levels_t){1, .k = {sqrt(7.155339133926055)}};
    ps_shape_t *shape;
    assert_ok(ps_shape_create_regular_polygon(&shape, 6, 1, 0, 0));
    expect_lowest(spectrum_of(shape), 1, &exact, 1e-7);
}
END_TEST

/* A sector of 120 degrees has the zeros of J of the orders 3/2, 3, 9/2 and so on.  The first of
 * each half order is a zero of a spherical Bessel function. */
START_TEST(a_sector_with_a_singular_corner_has_its_bessel_zeros)
{
    exact = (levels_t){
        4, .k = {4.493409457909064, 6.380161895923984, 7.725251836937707, 8.182561452571243}};
    const double angle = 2 * M_PI / 3, vertices[] = {0, 0, 1, 0, cos(angle), sin(angle)};
    ps_shape_t *shape;
    assert_ok(ps_shape_create_path(&shape, 3, vertices, (double[]){0, angle, 0}));
    expect_lowest(spectrum_of(shape), 4, &exact, 1e-7);
}
END_TEST

START_TEST(size_and_place_do_not_matter)
{
    const double radius = _i == 0 ? 1e-30 : 1e30;
    exact = *disc_levels(10);
    for (size_t i = 0; i < exact.count; i++)
        exact.k[i] /= radius;
    ps_shape_t *shape;
    assert_ok(ps_shape_create_circle(&shape, radius, 1e4 * radius, -3e3 * radius));
    expect_lowest(spectrum_of(shape), 10, &exact, 1e-7);
}
END_TEST

static double off_center_disc(double x, double y, void *user)
{
    (void)user;
    return exp(x) * (1 - (x - 0.3) * (x - 0.3) - y * y);
}

START_TEST(a_wall_from_a_function_is_as_good)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_implicit(&shape, off_center_disc, NULL, -1, -1.1, 2, 1.3));
    expect_lowest(spectrum_of(shape), 15, disc_levels(12), 1e-7);
}
END_TEST

REGISTER_TESTS(levels, a_range_holds_the_levels_between_its_ends,
               the_hexagon_has_its_known_lowest_level)
REGISTER_LOOPS(scales, 2, size_and_place_do_not_matter)
REGISTER_TESTS(slow_levels, the_disc_has_a_thousand_bessel_zeros,
               the_equilateral_triangle_has_lames_levels,
               a_sector_with_a_singular_corner_has_its_bessel_zeros,
               a_wall_from_a_function_is_as_good)
REGISTER_LOOPS(slow_stadium, COUNT_OF(stadium), the_stadium_has_its_known_levels)
REGISTER_LOOPS(slow_rectangles, COUNT_OF(rectangles), a_rectangle_has_its_sums_of_squares)
