#include "spectrum/handle.h"
#include "spectrum/spectra.h"

static double weyl_count(const ps_spectrum_t *spectrum, double k)
{
    double count;
    assert_ok(ps_spectrum_get_weyl_counts(spectrum, 1, &k, &count));
    return count;
}

START_TEST(the_law_has_its_terms_for_curvature_and_corners)
{
    const double k = 7;
    ps_spectrum_t *disc = spectrum_of(unit_disc()), *square = spectrum_of(rectangle_of(2, 2));
    assert_near(weyl_count(disc, k), k * k / 4 - k / 2 + 1.0 / 6, 1e-9);
    assert_near(weyl_count(square, k), (k * k - 2 * k) / M_PI + 0.25, 1e-9);
    /* A right isosceles triangle, with its corners' 1/16 + 2 (5/32). */
    assert_ok(ps_spectrum_add_mirror(square, M_PI / 4, PS_PARITY_ODD));
    assert_near(weyl_count(square, k), (2 * k - 4 - sqrt(8)) * k / (4 * M_PI) + 0.375, 1e-9);
    /* Half a disc with a free diameter. */
    assert_ok(ps_spectrum_add_mirror(disc, 0, PS_PARITY_EVEN));
    assert_near(weyl_count(disc, k), k * k / 8 - (M_PI - 2) * k / (4 * M_PI) + 1.0 / 12 - 0.125,
                1e-9);
    ps_spectrum_destroy(disc);
    ps_spectrum_destroy(square);
}
END_TEST

/* Tally the disc's true levels, with level `odd` taken this many times. */
static ps_status_t check_count(double low, double high, size_t odd, int times)
{
    ps_spectrum_t *disc = spectrum_of(unit_disc());
    const levels_t *levels = disc_levels(high);
    double unit = disc->rim.unit;
    psi_tally_t tally = psi_tally_begin(&disc->weyl, low * unit, high * unit);
    for (size_t i = 0; i < levels->count; i++)
        for (int n = 0; n < (i == odd ? times : 1) && levels->k[i] >= low; n++)
            psi_tally_add(&tally, levels->k[i] * unit);
    ps_spectrum_destroy(disc);
    return psi_tally_check(&tally);
}

START_TEST(one_level_too_few_or_too_many_is_noticed)
{
    const double low = _i == 0 ? 0 : 10, high = 30;
    const size_t odd = _i == 0 ? 10 : 90;
    assert_ok(check_count(low, high, odd, 1));
    assert_fails(check_count(low, high, odd, 0), PS_ECONVERGE, "too few");
    assert_fails(check_count(low, high, odd, 2), PS_ECONVERGE, "too many");
}
END_TEST

START_TEST(a_search_tells_how_well_it_fits)
{
    double excess, allowed;
    ps_spectrum_t *disc = spectrum_of(unit_disc());
    assert_fails(ps_spectrum_get_weyl_excess(disc, &excess, &allowed), PS_EINVAL, "no search");
    assert_ok(ps_spectrum_find_lowest(disc, 30));
    assert_ok(ps_spectrum_get_weyl_excess(disc, &excess, &allowed));
    assert_near(excess, 0, 0.05);
    assert_that(allowed > 0.05 && allowed < 0.5, "%g levels are allowed", allowed);
    ps_spectrum_destroy(disc);
}
END_TEST

REGISTER_TESTS(weyl, the_law_has_its_terms_for_curvature_and_corners,
               a_search_tells_how_well_it_fits)
REGISTER_LOOPS(tally, 2, one_level_too_few_or_too_many_is_noticed)
