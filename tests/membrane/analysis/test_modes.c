#include "membrane/drums.h"

static ps_membrane_t *polygon_drum(size_t count, const double *vertices, int cells)
{
    ps_shape_t *shape;
    assert_ok(ps_shape_create_polygon(&shape, count, vertices));
    return drum_of(shape, 1.0 / cells, PS_FLOAT64);
}

/* Destroys the drum. */
static void find_eigenvalues(ps_membrane_t *drum, size_t count, double *values)
{
    assert_ok(ps_membrane_get_modes(drum, count, values, 0, NULL));
    for (size_t i = 0; i < count; i++)
        values[i] *= values[i];
    ps_membrane_destroy(drum);
}

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Sides in cells, the number of modes, and Ty / Tx. */
static const int rectangles[][4] = {{20, 20, 30, 1}, {24, 13, 12, 3}, {2, 2, 1, 1},
                                    {5, 4, 12, 1},   {300, 2, 4, 1},  {3, 200, 7, 100}};

START_TEST(a_rectangle_has_its_exact_discrete_spectrum)
{
    const int *sizes = rectangles[_i];
    double exact[600], found[30];
    size_t count = 0;
    for (int p = 1; p < sizes[0]; p++)
        for (int q = 1; q < sizes[1]; q++)
            exact[count++] = 4 / 2.5 *
                             (pow(sin(p * M_PI / (2 * sizes[0])), 2) +
                              pow(sin(q * M_PI / (2 * sizes[1])), 2) * sizes[3]);
    qsort(exact, count, sizeof *exact, compare_doubles);
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, sizes[0], sizes[1]));
    ps_membrane_t *drum = drum_of(shape, 1, PS_FLOAT32);
    assert_ok(ps_membrane_set_tension(drum, 1, sizes[3]));
    assert_ok(ps_membrane_set_density(drum, 2.5));
    find_eigenvalues(drum, (size_t)sizes[2], found);
    for (int i = 0; i < sizes[2]; i++)
        assert_near(found[i], exact[i], 1e-11 * exact[i]);
}
END_TEST

/* Richardson's extrapolation from two grids removes the h^2 term. */
START_TEST(the_disc_has_the_squared_bessel_zeros)
{
    const double exact[] = {5.783185962947, 14.68197064212, 14.68197064212, 26.37461642716,
                            26.37461642716, 30.47126234366, 40.7064658182,  40.7064658182,
                            49.21845632169, 49.21845632169};
    double coarse[10], fine[10];
    find_eigenvalues(disc_drum(32, PS_FLOAT64), 10, coarse);
    find_eigenvalues(disc_drum(64, PS_FLOAT64), 10, fine);
    for (int i = 0; i < 10; i++) {
        assert_near(fine[i], exact[i], 1e-3 * exact[i]);
        assert_near((4 * fine[i] - coarse[i]) / 3, exact[i], 5e-5 * exact[i]);
    }
}
END_TEST

START_TEST(the_stadium_has_its_known_eigenvalues)
{
    const double exact[] = {3.18918, 5.32124, 8.77764, 10.72827, 13.25298, 13.45456};
    double found[2][6];
    for (int i = 0; i < 2; i++) {
        ps_shape_t *shape;
        assert_ok(ps_shape_create_stadium(&shape, 1, 2, 0, 0));
        find_eigenvalues(drum_of(shape, 1.0 / (32 << i), PS_FLOAT64), 6, found[i]);
    }
    for (int i = 0; i < 6; i++)
        assert_near((4 * found[1][i] - found[0][i]) / 3, exact[i], 1e-5 * exact[i]);
}
END_TEST

START_TEST(the_l_has_its_five_point_eigenvalues)
{
    const double vertices[] = {-1, -1, 1, -1, 1, 0, 0, 0, 0, 1, -1, 1};
    const double expected[] = {9.673506476, 9.656201820, 9.647022928};
    for (int i = 0; i < 3; i++) {
        double found;
        find_eigenvalues(polygon_drum(6, vertices, 16 << i), 1, &found);
        assert_near(found, expected[i], 1e-9);
    }
}
END_TEST

/* Gordon, Webb and Wolpert's pair.  With their rims on nodes, the grids are isospectral too. */
START_TEST(the_isospectral_drums_sound_alike)
{
    const double first[] = {0, 0, 0, 2, 4, 6, 4, 4, 6, 4, 4, 2, 2, 2, 2, 0};
    const double second[] = {2, 0, 0, 2, 0, 4, 4, 4, 4, 6, 6, 4, 4, 2, 2, 2};
    double spectra[2][20];
    find_eigenvalues(polygon_drum(8, first, 16), 20, spectra[0]);
    find_eigenvalues(polygon_drum(8, second, 16), 20, spectra[1]);
    assert_near(spectra[0][0], 2.541469905, 1e-9);
    assert_near(spectra[0][8], 5 * M_PI * M_PI / 4, 0.04);
    assert_near(largest_difference(20, spectra[0], spectra[1]), 0, 1e-10);
}
END_TEST

static double islands(double x, double y, void *user)
{
    (void)user;
    return 0.16 - pow(x - floor(x) - 0.5, 2) - pow(y - floor(y) - 0.5, 2);
}

/* Twenty-five equal drums: more than the solver's block holds when few modes are asked for. */
START_TEST(a_frequency_is_found_as_often_as_it_repeats)
{
    ps_shape_t *shape;
    double single[2], few[3], all[26];
    assert_ok(ps_shape_create_implicit(&shape, islands, NULL, 0, 0, 1, 1));
    find_eigenvalues(drum_of(shape, 0.125, PS_FLOAT64), 2, single);
    assert_ok(ps_shape_create_implicit(&shape, islands, NULL, 0, 0, 5, 5));
    find_eigenvalues(drum_of(shape, 0.125, PS_FLOAT64), 3, few);
    assert_ok(ps_shape_create_implicit(&shape, islands, NULL, 0, 0, 5, 5));
    find_eigenvalues(drum_of(shape, 0.125, PS_FLOAT64), 26, all);
    assert_near(few[2], single[0], 1e-9);
    for (int i = 0; i < 26; i++)
        assert_near(all[i], single[i / 25], 1e-9);
}
END_TEST

static void check_mode(const ps_membrane_t *drum, const double *shape, double omega)
{
    size_t nodes = free_nodes(drum), first = 0;
    double *masses = masses_of(drum), *image = calloc(nodes, sizeof *image);
    double residual = 0, largest = 0;
    apply_stiffness(drum, shape, image);
    for (size_t i = 0; i < nodes; i++) {
        residual += pow(image[i] - omega * omega * masses[i] * shape[i], 2) / masses[i];
        largest = fmax(largest, fabs(shape[i]));
    }
    assert_near(sqrt(residual), 0, 2e-9 * omega * omega);
    while (first + 1 < nodes && fabs(shape[first]) <= 0.6 * largest)
        first++;
    ck_assert_double_gt(shape[first], 0);
    free(masses);
    free(image);
}

START_TEST(shapes_are_orthonormal_eigenvectors_of_the_exported_matrices)
{
    ps_membrane_t *drum = busy_drum(14, PS_FLOAT64, true);
    size_t size = grid_size(drum), nodes = free_nodes(drum);
    double omega[8], *shapes = calloc(8 * size, sizeof *shapes), *masses = masses_of(drum);
    int64_t *numbers = node_map_of(drum);
    assert_ok(ps_membrane_get_modes(drum, 8, omega, 8 * size, shapes));
    for (size_t a = 0; a < 8; a++) {
        double *shape = shapes + a * size;
        for (size_t i = 0; i < size; i++) {
            if (numbers[i] >= 0)
                shape[numbers[i]] = shape[i];
            else
                assert_near(shape[i], 0, 0);
        }
        check_mode(drum, shape, omega[a]);
        for (size_t b = 0; b <= a; b++) {
            double product = 0;
            for (size_t i = 0; i < nodes; i++)
                product += masses[i] * shape[i] * shapes[b * size + i];
            assert_near(product, a == b, 1e-12);
        }
    }
    free(shapes);
    free(masses);
    free(numbers);
    ps_membrane_destroy(drum);
}
END_TEST

static double square_of_radius(double x, double y, void *user)
{
    (void)user;
    return 4 * (x * x + y * y) + 1e-6;
}

/* w = z^2 maps the disc onto itself twice, so with the density |dw/dz|^2 its lowest frequency is
 * that of the plain disc. */
START_TEST(a_loaded_disc_has_its_conformal_frequency)
{
    ps_membrane_t *drum = shifted_disc_drum(32, 0.5, 0.5);
    assert_ok(ps_membrane_fill_field(drum, PS_FIELD_DENSITY, square_of_radius, NULL));
    assert_near(lowest_frequency(drum), BESSEL_ZERO, 2e-3);
    ps_membrane_destroy(drum);
}
END_TEST

REGISTER_LOOPS(rectangle_modes, COUNT_OF(rectangles), a_rectangle_has_its_exact_discrete_spectrum)
REGISTER_TESTS(modes, shapes_are_orthonormal_eigenvectors_of_the_exported_matrices)
REGISTER_TESTS(slow_modes, the_disc_has_the_squared_bessel_zeros,
               the_stadium_has_its_known_eigenvalues, the_l_has_its_five_point_eigenvalues,
               the_isospectral_drums_sound_alike, a_frequency_is_found_as_often_as_it_repeats,
               a_loaded_disc_has_its_conformal_frequency)
