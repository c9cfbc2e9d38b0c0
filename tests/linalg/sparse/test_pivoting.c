/* The sparse factorisation that chooses its own pivots, for real (_i = 0) and complex matrices. */
#include "linalg/residuals.h"

#include "linalg/pivoting.h"

enum {
    SIZE = 120,
    WIDTH = 5,
    ENTRIES = SIZE * WIDTH
};

/* Each row has entries at these distances from the diagonal, cyclically, and none on it. */
static const int distances[WIDTH] = {1, 7, 30, 71, 113};

typedef struct {
    int starts[SIZE + 1], columns[ENTRIES], order[SIZE];
    size_t parts;
    double values[2 * ENTRIES];
    double solution[2][SIZE], x[2][SIZE]; /* x starts as the right-hand side */
} sparse_system_t;

static void draw_system(sparse_system_t *system, bool is_complex)
{
    uint64_t seed = 7;
    *system = (sparse_system_t){.parts = 1 + is_complex};
    for (size_t k = 0; k < system->parts * SIZE; k++)
        system->solution[k / SIZE][k % SIZE] = draw(&seed);
    for (size_t k = 0; k < system->parts * ENTRIES; k++)
        system->values[k] = draw(&seed);
    for (int k = 0; k < ENTRIES; k++) {
        int i = k / WIDTH, j = system->columns[k] = (i + distances[k % WIDTH]) % SIZE;
        const double *value = &system->values[system->parts * (size_t)k];
        double complex term = (value[0] + (is_complex ? I * value[1] : 0)) *
                              (system->solution[0][j] + I * system->solution[1][j]);
        system->x[0][i] += creal(term);
        system->x[1][i] += cimag(term);
        system->starts[i + 1] = k + 1;
        system->order[i] = 7 * i % SIZE;
    }
}

static ps_status_t solve(sparse_system_t *system)
{
    psi_ordered_pattern_t pattern = {SIZE, system->starts, system->columns, system->order};
    psi_pivoting_t *factors;
    assert_ok(psi_create_pivoting(&factors, &pattern, system->parts == 2));
    ps_status_t status = psi_factorize_pivoting(factors, system->values);
    if (status == PS_OK)
        psi_solve_pivoting(factors, (psi_planes_t){system->x[0], system->x[1]});
    psi_destroy_pivoting(factors);
    return status;
}

/* From 2^-300 to 2^300, so that scaling is exact. */
static double unit_of(int column)
{
    return ldexp(1, 37 * column % 601 - 300);
}

START_TEST(the_units_of_the_unknowns_change_no_bit)
{
    sparse_system_t plain, scaled;
    draw_system(&plain, _i);
    scaled = plain;
    for (size_t k = 0; k < scaled.parts * ENTRIES; k++)
        scaled.values[k] *= unit_of(scaled.columns[k / scaled.parts]);
    assert_ok(solve(&plain));
    assert_ok(solve(&scaled));
    for (size_t part = 0; part < plain.parts; part++)
        for (int j = 0; j < SIZE; j++) {
            assert_near(plain.x[part][j], plain.solution[part][j], 1e-9);
            assert_near(scaled.x[part][j] * unit_of(j), plain.x[part][j], 0);
        }
}
END_TEST

START_TEST(a_column_of_zeros_is_singular)
{
    sparse_system_t system;
    draw_system(&system, _i);
    for (size_t k = 0; k < system.parts * ENTRIES; k++)
        system.values[k] *= system.columns[k / system.parts] != 17;
    assert_status(solve(&system), PS_ESINGULAR);
}
END_TEST

REGISTER_LOOPS(pivoting, 2, the_units_of_the_unknowns_change_no_bit, a_column_of_zeros_is_singular)
