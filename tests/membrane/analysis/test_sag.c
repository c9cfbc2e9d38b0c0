#include "membrane/drums.h"

/* Sides in cells, and Ty / Tx. */
static const double rectangles[][3] = {{2, 2, 1},       {3, 2, 1},     {64, 64, 1},   {101, 37, 3},
                                       {1000, 3, 1e-4}, {50, 70, 1e6}, {70, 50, 1e-6}};

/* A term of the sine series of a unit load on a line of this many cells, and its stiffness. */
static double sine_term(int cells, int mode, int node, double *stiffness)
{
    double angle = mode * M_PI / (2 * cells);
    *stiffness = 4 * sin(angle) * sin(angle);
    return 2 / (cells * tan(angle)) * sin(2 * angle * node);
}

static double exact_sag(const double *sizes, int i, int j)
{
    double sum = 0, along_x, along_y;
    for (int p = 1; p < sizes[0]; p += 2)
        for (int q = 1; q < sizes[1]; q += 2) {
            double term =
                sine_term((int)sizes[0], p, i, &along_x) * sine_term((int)sizes[1], q, j, &along_y);
            sum -= term / (along_x + sizes[2] * along_y);
        }
    return sum;
}

START_TEST(a_rectangle_sags_as_its_discrete_sine_series)
{
    const double *sizes = rectangles[_i];
    int columns = (int)sizes[0] + 1, rows = (int)sizes[1] + 1;
    ps_shape_t *shape;
    assert_ok(ps_shape_create_rectangle(&shape, 0, 0, sizes[0], sizes[1]));
    ps_membrane_t *drum = drum_of(shape, 1, PS_FLOAT32);
    assert_ok(ps_membrane_set_tension(drum, 1, sizes[2]));
    assert_ok(ps_membrane_set_gravity(drum, 1));
    double *sag = sag_of(drum), deepest = -exact_sag(sizes, columns / 2, rows / 2);
    for (int j = 1; j < rows; j += 1 + rows / 4)
        for (int i = 1; i < columns; i += 1 + columns / 4)
            assert_near(sag[j * columns + i], exact_sag(sizes, i, j), 2e-12 * deepest);
    free(sag);
    ps_membrane_destroy(drum);
}
END_TEST

/* Each stop but the last ends one iteration. */
static int count_iterations(int cells)
{
    ps_membrane_t *drum = shifted_disc_drum(cells, 0.3, 0.1);
    double *sag = calloc(grid_size(drum), sizeof *sag);
    assert_ok(ps_membrane_set_gravity(drum, 1));
    assert_ok(ps_membrane_set_progress(drum, always_stop, NULL));
    int iterations = 1;
    while (ps_membrane_get_sag(drum, grid_size(drum), sag) == PS_STOPPED)
        iterations++;
    free(sag);
    ps_membrane_destroy(drum);
    return iterations;
}

START_TEST(a_finer_grid_takes_hardly_more_iterations)
{
    int coarse = count_iterations(16);
    ck_assert_int_gt(coarse, 1);
    ck_assert_int_le(count_iterations(160), coarse + 4);
}
END_TEST

REGISTER_LOOPS(rectangle_sags, COUNT_OF(rectangles), a_rectangle_sags_as_its_discrete_sine_series)
REGISTER_TESTS(slow_sag, a_finer_grid_takes_hardly_more_iterations)
