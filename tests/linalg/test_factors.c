/* Every factorisation is checked by its residual, computed here with C's complex numbers. */
#include "support/support.h"

#include "linalg/factors.h"

#include <complex.h>
#include <stdlib.h>

enum {
    LARGEST = 212,
    SOLVERS = 3
};

typedef struct {
    psi_pattern_t pattern;
    psi_matrix_t mass;
    psi_pencil_t pencil;
    double *values;
} system_t;

static double draw(uint64_t *seed)
{
    return 2 * next_uniform(seed) - 1;
}

/* The variant's bits ask for damping and for a mass matrix. */
static void fill_system(system_t *system, psi_pattern_t pattern, int variant, uint64_t *seed)
{
    size_t size = pattern.size, reach = size > 1;
    system->pattern = pattern;
    system->values = calloc(2 * pattern.entries + 3 * size, sizeof(double));
    for (size_t k = 0; k < 2 * pattern.entries + 3 * size; k++)
        system->values[k] = draw(seed);
    system->mass = (psi_matrix_t){psi_banded_pattern(size, 0, 0), NULL};
    if (variant & 2)
        system->mass = (psi_matrix_t){psi_banded_pattern(size, reach, reach),
                                      system->values + 2 * pattern.entries};
    system->pencil = (psi_pencil_t){&system->mass, &system->pattern, system->values,
                                    variant & 1 ? system->values + pattern.entries : NULL};
}

static double complex row_product(const psi_pattern_t *pattern, const double *values, size_t i,
                                  psi_planes_t x)
{
    psi_row_t row = psi_pattern_row(pattern, i);
    double complex sum = 0;
    for (size_t k = 0; k < row.count; k++) {
        size_t j = psi_row_column(&row, k);
        sum += (values ? values[row.first + k] : 1) * (x.real[j] + I * x.imaginary[j]);
    }
    return sum;
}

static void check_residual(const psi_pencil_t *pencil, psi_layout_t solver, double complex shift,
                           uint64_t *seed)
{
    size_t size = pencil->pattern->size;
    bool is_complex = cimag(shift) != 0;
    double real[LARGEST] = {0}, imaginary[LARGEST] = {0}, scale = 0;
    double complex wanted[LARGEST];
    for (size_t i = 0; i < size; i++) {
        real[i] = draw(seed);
        imaginary[i] = is_complex ? draw(seed) : 0;
        wanted[i] = real[i] + I * imaginary[i];
    }
    psi_factors_t *factors;
    psi_planes_t x = {real, imaginary};
    assert_ok(psi_create_factors(&factors, solver, pencil, is_complex));
    assert_ok(psi_factorize(factors, (psi_complex_t){7, is_complex}));
    assert_ok(psi_factorize(factors, (psi_complex_t){creal(shift), cimag(shift)}));
    psi_solve(factors, x);
    psi_destroy_factors(factors);
    for (size_t i = 0; i < size; i++)
        scale = fmax(scale, hypot(real[i], imaginary[i]) * (1 + cabs(shift * shift)));
    for (size_t i = 0; i < size; i++) {
        double complex sum =
            shift * row_product(&pencil->mass->pattern, pencil->mass->values, i, x);
        if (pencil->damping)
            sum = shift * (sum - row_product(pencil->pattern, pencil->damping, i, x));
        sum -= row_product(pencil->pattern, pencil->stiffness, i, x);
        assert_near(cabs(sum - wanted[i]), 0, 1e-10 * scale);
    }
    for (size_t i = size; i < LARGEST; i++)
        assert_that(real[i] == 0 && imaginary[i] == 0, "the padding was disturbed");
}

/* Small shifts force exchanges, and large ones need none. */
static void check_pattern(psi_pattern_t pattern, psi_layout_t solver, int variant, uint64_t *seed)
{
    const double complex shifts[] = {0.01, 30, 0.01 + 0.02 * I, 20 - 30 * I};
    system_t system;
    fill_system(&system, pattern, variant, seed);
    for (size_t k = 0; k < COUNT_OF(shifts); k++)
        check_residual(&system.pencil, solver, shifts[k], seed);
    free(system.values);
}

static bool choose_solver(int loop, psi_layout_t *solver)
{
    cap_instruction_set(loop / SOLVERS);
    *solver = (psi_layout_t)(loop % SOLVERS);
    if (*solver != PSI_SPARSE || ps_has_feature("klu"))
        return true;
    assert_fails(psi_require_sparse_solver(), PS_ENOTSUP, "KLU");
    return false;
}

START_TEST(full_matrices_are_solved)
{
    psi_layout_t solver;
    uint64_t seed = 1;
    if (!choose_solver(_i, &solver))
        return;
    for (size_t size = 1; size <= 41; size++)
        check_pattern(psi_dense_pattern(size), solver, size % 3 ? 0 : (int)size / 3, &seed);
    if (solver == PSI_DENSE)
        check_pattern(psi_dense_pattern(LARGEST - 2), solver, 3, &seed);
}
END_TEST

START_TEST(bands_are_solved)
{
    psi_layout_t solver;
    uint64_t seed = 2;
    if (!choose_solver(_i, &solver))
        return;
    for (size_t lower = 0; lower < 7; lower++)
        for (size_t upper = 0; upper < 7; upper++) {
            size_t tightest = 1 + (lower > upper ? lower : upper);
            check_pattern(psi_banded_pattern(tightest, lower, upper), solver, 0, &seed);
            check_pattern(psi_banded_pattern(19, lower, upper), solver, (int)(lower + upper),
                          &seed);
        }
}
END_TEST

/* Scattered entries, mirrored or not, fill in heavily enough for supernodes. */
START_TEST(scattered_matrices_are_solved)
{
    enum {
        SIZE = 150,
        MOST = 12 * SIZE
    };
    psi_layout_t solver;
    uint64_t seed = 4;
    if (!choose_solver(_i, &solver))
        return;
    for (int variant = 0; variant < 8; variant++) {
        bool present[SIZE][SIZE] = {0};
        size_t starts[SIZE + 1] = {0}, columns[MOST], count = 0;
        for (int k = 0; k < SIZE * (1 + variant / 2); k++) {
            size_t i = (size_t)(SIZE * next_uniform(&seed)),
                   j = (size_t)(SIZE * next_uniform(&seed));
            present[i][j] = true;
            present[j][i] |= variant % 2;
        }
        for (size_t i = 0; i < SIZE; starts[++i] = count)
            for (size_t j = 0; j < SIZE; j++)
                if (present[i][j] || i == j)
                    columns[count++] = j;
        psi_pattern_t pattern;
        assert_ok(psi_sparse_pattern(&pattern, SIZE, starts, count, columns));
        check_pattern(pattern, solver, variant / 2, &seed);
        psi_free_pattern(&pattern);
    }
}
END_TEST

/* A full matrix is one supernode. */
START_TEST(a_tiny_diagonal_is_avoided)
{
    psi_layout_t solver;
    uint64_t seed = 5;
    if (!choose_solver(_i, &solver))
        return;
    system_t system;
    fill_system(&system, psi_dense_pattern(70), 0, &seed);
    for (size_t i = 0; i < 70; i++)
        system.values[71 * i] = 0;
    check_residual(&system.pencil, solver, 1e-14, &seed);
    check_residual(&system.pencil, solver, 1e-14 * I, &seed);
    free(system.values);
}
END_TEST

START_TEST(singular_and_infinite_matrices_are_reported)
{
    psi_layout_t solver;
    uint64_t seed = 3;
    if (!choose_solver(_i, &solver))
        return;
    for (size_t size = 3; size < 50; size += 37) {
        system_t system;
        psi_factors_t *factors;
        fill_system(&system, psi_dense_pattern(size), 0, &seed);
        memset(system.values + size, 0, size * sizeof(double));
        assert_ok(psi_create_factors(&factors, solver, &system.pencil, false));
        assert_status(psi_factorize(factors, (psi_complex_t){0, 0}), PS_ESINGULAR);
        assert_ok(psi_factorize(factors, (psi_complex_t){9, 0}));
        system.values[0] = NAN;
        assert_status(psi_factorize(factors, (psi_complex_t){9, 0}), PS_ESINGULAR);
        psi_destroy_factors(factors);
        free(system.values);
    }
}
END_TEST

/* (-1e-18, 1; 1, 1) x = (1, 2) has x = (1, 1), which the diagonal pivot loses entirely. */
START_TEST(a_tiny_pivot_is_avoided)
{
    psi_layout_t solver;
    if (!choose_solver(_i, &solver))
        return;
    for (size_t tiny = 0; tiny < 2; tiny++) {
        double values[4] = {-1, -1, -1, -1}, x[4] = {2, 2};
        values[3 * tiny] = 1e-18;
        x[tiny] = 1;
        psi_pattern_t pattern = psi_dense_pattern(2);
        psi_matrix_t identity = {psi_banded_pattern(2, 0, 0), NULL};
        psi_pencil_t pencil = {&identity, &pattern, values, NULL};
        psi_factors_t *factors;
        assert_ok(psi_create_factors(&factors, solver, &pencil, false));
        assert_ok(psi_factorize(factors, (psi_complex_t){0, 0}));
        psi_solve(factors, (psi_planes_t){x, NULL});
        assert_near(x[0], 1, 1e-15);
        assert_near(x[1], 1, 1e-15);
        psi_destroy_factors(factors);
    }
}
END_TEST

REGISTER_LOOPS(factors, SOLVERS *INSTRUCTION_SETS, full_matrices_are_solved, bands_are_solved,
               scattered_matrices_are_solved, a_tiny_diagonal_is_avoided,
               singular_and_infinite_matrices_are_reported, a_tiny_pivot_is_avoided)
