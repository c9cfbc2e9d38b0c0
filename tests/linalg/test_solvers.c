/* What every factorisation must do, on each instruction set. */
#include "linalg/residuals.h"

enum {
    SOLVERS = 3
};

static psi_layout_t choose_solver(int loop)
{
    cap_instruction_set(loop / SOLVERS);
    return (psi_layout_t)(loop % SOLVERS);
}

static const char *lacks_solver(int loop)
{
    const char *lacking = loop % SOLVERS == PSI_SPARSE ? lacks_klu(loop) : NULL;
    return lacking ? lacking : lacks_instruction_set(loop / SOLVERS);
}

START_TEST(full_matrices_are_solved)
{
    psi_layout_t solver = choose_solver(_i);
    uint64_t seed = 1;
    for (size_t size = 1; size <= 41; size++)
        check_pattern(psi_dense_pattern(size), solver, size % 3 ? 0 : (int)size / 3, &seed);
    if (solver == PSI_DENSE)
        check_pattern(psi_dense_pattern(210), solver, 3, &seed);
}
END_TEST

START_TEST(bands_are_solved)
{
    psi_layout_t solver = choose_solver(_i);
    uint64_t seed = 2;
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
    psi_layout_t solver = choose_solver(_i);
    uint64_t seed = 4;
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
    psi_layout_t solver = choose_solver(_i);
    uint64_t seed = 5;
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
    psi_layout_t solver = choose_solver(_i);
    uint64_t seed = 3;
    for (size_t size = 3; size < 50; size += 37) {
        system_t system;
        psi_linear_solver_t *factors;
        fill_system(&system, psi_dense_pattern(size), 0, &seed);
        memset(system.values + size, 0, size * sizeof(double));
        assert_ok(psi_create_direct_solver(&factors, solver, &system.pencil, false));
        assert_status(psi_set_up_solver(factors, (psi_complex_t){0, 0}), PS_ESINGULAR);
        assert_ok(psi_set_up_solver(factors, (psi_complex_t){9, 0}));
        system.values[0] = NAN;
        assert_status(psi_set_up_solver(factors, (psi_complex_t){9, 0}), PS_ESINGULAR);
        psi_destroy_solver(factors);
        free(system.values);
    }
}
END_TEST

/* (-1e-18, 1; 1, 1) x = (1, 2) has x = (1, 1), which the diagonal pivot loses entirely. */
START_TEST(a_tiny_pivot_is_avoided)
{
    psi_layout_t solver = choose_solver(_i);
    for (size_t tiny = 0; tiny < 2; tiny++) {
        double values[4] = {-1, -1, -1, -1}, x[4] = {2, 2};
        values[3 * tiny] = 1e-18;
        x[tiny] = 1;
        psi_pattern_t pattern = psi_dense_pattern(2);
        psi_matrix_t identity = {psi_banded_pattern(2, 0, 0), NULL};
        psi_pencil_t pencil = {&identity, &pattern, values, NULL};
        psi_linear_solver_t *factors;
        assert_ok(psi_create_direct_solver(&factors, solver, &pencil, false));
        assert_ok(psi_set_up_solver(factors, (psi_complex_t){0, 0}));
        assert_ok(psi_solve(factors, (psi_split_complex_t){x, NULL}));
        assert_near(x[0], 1, 1e-15);
        assert_near(x[1], 1, 1e-15);
        psi_destroy_solver(factors);
    }
}
END_TEST

REGISTER_UNLESS(lacks_solver, factors, SOLVERS *INSTRUCTION_SETS, full_matrices_are_solved,
                bands_are_solved, scattered_matrices_are_solved, a_tiny_diagonal_is_avoided,
                singular_and_infinite_matrices_are_reported, a_tiny_pivot_is_avoided)
