/* Sparse matrices with no diagonal, for real (_i = 0) and complex right-hand sides. */
#include "linalg/residuals.h"

enum {
    SIZE = 120,
    WIDTH = 5,
    ENTRIES = SIZE * WIDTH
};

/* Each row has entries at these distances from the diagonal, cyclically, and none on it. */
static const int distances[WIDTH] = {1, 7, 30, 71, 113};

typedef struct {
    size_t starts[SIZE + 1], columns[ENTRIES];
    size_t parts;
    double values[ENTRIES];
    double solution[2][SIZE], x[2][SIZE]; /* x starts as the right-hand side */
} sparse_system_t;

static void draw_system(sparse_system_t *system, bool is_complex)
{
    uint64_t seed = 7;
    *system = (sparse_system_t){.parts = 1 + is_complex};
    for (size_t k = 0; k < system->parts * SIZE; k++)
        system->solution[k / SIZE][k % SIZE] = draw(&seed);
    for (size_t k = 0; k < ENTRIES; k++) {
        size_t i = k / WIDTH, j = system->columns[k] = (i + (size_t)distances[k % WIDTH]) % SIZE;
        system->values[k] = draw(&seed);
        for (size_t part = 0; part < 2; part++)
            system->x[part][i] -= system->values[k] * system->solution[part][j];
        system->starts[i + 1] = k + 1;
    }
}

/* With a shift of zero, the matrix is minus the values. */
static ps_status_t solve(sparse_system_t *system)
{
    psi_pattern_t pattern;
    assert_ok(psi_sparse_pattern(&pattern, SIZE, system->starts, ENTRIES, system->columns));
    psi_matrix_t identity = {psi_banded_pattern(SIZE, 0, 0), NULL};
    psi_pencil_t pencil = {&identity, &pattern, system->values, NULL};
    psi_linear_solver_t *solver;
    assert_ok(psi_create_direct_solver(&solver, PSI_SPARSE, &pencil, system->parts == 2));
    ps_status_t status = psi_set_up_solver(solver, (psi_complex_t){0, 0});
    if (status == PS_OK)
        status = psi_solve(solver, (psi_split_complex_t){system->x[0], system->x[1]});
    psi_destroy_solver(solver);
    psi_free_pattern(&pattern);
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
    for (size_t k = 0; k < ENTRIES; k++)
        scaled.values[k] *= unit_of((int)scaled.columns[k]);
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
    for (size_t k = 0; k < ENTRIES; k++)
        system.values[k] *= system.columns[k] != 17;
    assert_status(solve(&system), PS_ESINGULAR);
}
END_TEST

REGISTER_UNLESS(lacks_klu, pivoting, 2, the_units_of_the_unknowns_change_no_bit,
                a_column_of_zeros_is_singular)
