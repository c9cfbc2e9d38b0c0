#include "spectrum/spectra.h"

static levels_t exact;

/* sin(m pi x / 2) sin(n pi y) is odd about the middle where m, or n, is even. */
START_TEST(a_rectangles_classes_have_their_own_levels)
{
    const double turn = 0.4;
    ps_parity_t in_x = _i % 2, in_y = _i / 2;
    exact.count = 0;
    for (int m = 1 + (int)in_x; m < 40; m += 2)
        for (int n = 1 + (int)in_y; n < 20; n += 2)
            append_level(&exact, M_PI * hypot(m / 2.0, n));
    sort_levels(&exact);
    ps_spectrum_t *spectrum = spectrum_of(turned(rectangle_of(2, 1), turn));
    assert_ok(ps_spectrum_add_mirror(spectrum, turn - M_PI / 2, in_x));
    assert_ok(ps_spectrum_add_mirror(spectrum, turn, in_y));
    expect_lowest(spectrum, 10, &exact, 1e-7);
}
END_TEST

/* The mirrors meet at pi / n; 0 means one mirror.  Then their parities, the lowest order m of
 * J_m(k r) cos or sin(m phi) that has them, and the step to the next. */
static const int wedges[][5] = {{0, 1, 0, 1, 1},  {0, 0, 0, 0, 1}, {3, 1, 1, 3, 3},
                                {-4, 0, 1, 2, 4}, {6, 1, 0, 3, 6}, {5, 0, 0, 0, 5}};

START_TEST(a_discs_classes_have_their_own_orders)
{
    const int *wedge = wedges[_i];
    exact.count = 0;
    for (int order = wedge[3]; order < 30; order += wedge[4])
        append_bessel_zeros(&exact, order, 30);
    sort_levels(&exact);
    ps_spectrum_t *spectrum = spectrum_of(unit_disc());
    assert_ok(ps_spectrum_add_mirror(spectrum, 1, (ps_parity_t)wedge[1]));
    if (wedge[0] != 0)
        assert_ok(ps_spectrum_add_mirror(spectrum, 1 + M_PI / wedge[0], (ps_parity_t)wedge[2]));
    expect_lowest(spectrum, 8, &exact, 1e-7);
}
END_TEST

START_TEST(a_false_mirror_is_refused_and_changes_nothing)
{
    ps_spectrum_t *spectrum = spectrum_of(rectangle_of(1, 1.000001));
    assert_ok(ps_spectrum_find_lowest(spectrum, 1));
    assert_fails(ps_spectrum_add_mirror(spectrum, M_PI / 4, PS_PARITY_ODD), PS_EINVAL,
                 "not symmetric");
    assert_fails(ps_spectrum_add_mirror(spectrum, 0, (ps_parity_t)2), PS_EINVAL, "parity");
    ck_assert_uint_eq(ps_spectrum_level_count(spectrum), 1);
    assert_ok(ps_spectrum_add_mirror(spectrum, 0, PS_PARITY_ODD));
    ck_assert_uint_eq(ps_spectrum_level_count(spectrum), 0);
    assert_fails(ps_spectrum_add_mirror(spectrum, M_PI, PS_PARITY_ODD), PS_EINVAL, "pi / n");
    assert_fails(ps_spectrum_add_mirror(spectrum, 1.3, PS_PARITY_ODD), PS_EINVAL, "pi / n");
    assert_fails(ps_spectrum_add_mirror(spectrum, M_PI / 3, PS_PARITY_EVEN), PS_EINVAL,
                 "no function");
    assert_ok(ps_spectrum_add_mirror(spectrum, M_PI / 2, PS_PARITY_EVEN));
    assert_fails(ps_spectrum_add_mirror(spectrum, 0, PS_PARITY_ODD), PS_EINVAL, "two mirrors");
    ps_spectrum_destroy(spectrum);
}
END_TEST

REGISTER_LOOPS(rectangle_classes, 4, a_rectangles_classes_have_their_own_levels)
REGISTER_LOOPS(slow_disc_classes, COUNT_OF(wedges), a_discs_classes_have_their_own_orders)
REGISTER_TESTS(mirrors, a_false_mirror_is_refused_and_changes_nothing)
