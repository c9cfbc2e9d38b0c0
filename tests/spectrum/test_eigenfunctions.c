#include "spectrum/spectra.h"

enum {
    SIDE = 24,
    POINTS = SIDE * SIDE
};

static double points[POINTS][2];

START_TEST(the_discs_is_a_normalised_bessel_function)
{
    const double k = 5.520078110286311; /* the second zero of J0, and the sixth level */
    double values[POINTS];
    uint64_t seed = 1;
    for (size_t i = 0; i < POINTS; i++)
        for (size_t axis = 0; axis < 2; axis++)
            points[i][axis] = i == 0 ? 0 : 2.2 * next_uniform(&seed) - 1.1;
    ps_spectrum_t *spectrum = spectrum_of(unit_disc());
    assert_ok(ps_spectrum_find_lowest(spectrum, 6));
    assert_ok(ps_spectrum_get_eigenfunction(spectrum, 5, POINTS, points[0], values));
    double amplitude = copysign(1 / (sqrt(M_PI) * j1(k)), values[0]);
    for (size_t i = 0; i < POINTS; i++) {
        double r = hypot(points[i][0], points[i][1]);
        assert_near(values[i], r < 1 ? amplitude * j0(k * r) : 0, r < 1 ? 1e-5 : 0);
    }
    assert_fails(ps_spectrum_get_eigenfunction(spectrum, 6, 1, points[0], values), PS_EINVAL,
                 "no level 6");
    ps_spectrum_destroy(spectrum);
}
END_TEST

/* The midpoint rule is exact for products of the square's low eigenfunctions.  Many of them repeat,
 * and no mirror that the search tries suits this turn. */
START_TEST(those_of_repeated_levels_are_orthonormal)
{
    enum {
        COUNT = 12
    };
    const double side = 3, turn = 0.3;
    static double values[COUNT][POINTS];
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            double x = (i + 0.5) * side / SIDE - 3, y = (j + 0.5) * side / SIDE + 1;
            points[j * SIDE + i][0] = 3 + x * cos(turn) - y * sin(turn);
            points[j * SIDE + i][1] = -1 + x * sin(turn) + y * cos(turn);
        }
    ps_spectrum_t *spectrum = spectrum_of(turned(rectangle_of(side, side), turn));
    assert_ok(ps_spectrum_find_lowest(spectrum, COUNT));
    for (size_t a = 0; a < COUNT; a++) {
        assert_ok(ps_spectrum_get_eigenfunction(spectrum, a, POINTS, points[0], values[a]));
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t i = 0; i < POINTS; i++)
                sum += values[a][i] * values[b][i] * side * side / POINTS;
            assert_near(sum, a == b, 1e-4);
        }
    }
    ps_spectrum_destroy(spectrum);
}
END_TEST

REGISTER_TESTS(eigenfunctions, the_discs_is_a_normalised_bessel_function)
REGISTER_TESTS(slow_eigenfunctions, those_of_repeated_levels_are_orthonormal)
