/* The paths that only large matrices take. */
#include "linalg/residuals.h"

#include "core/progress.h"

static void check_large(psi_pattern_t pattern, psi_layout_t solver, bool is_complex)
{
    uint64_t seed = 6;
    system_t system;
    fill_system(&system, pattern, 0, &seed);
    check_residual(&system.pencil, solver, is_complex ? 0.01 + 0.02 * I : 0.01, &seed);

    psi_linear_solver_t *factors;
    assert_ok(psi_create_direct_solver(&factors, solver, &system.pencil, is_complex));
    psi_progress_t progress = {.function = always_fail};
    PSI_WATCH(&progress, PSI_RESUMABLE);
    assert_status(psi_set_up_solver(factors, (psi_complex_t){30, is_complex}), PS_ECALLBACK);
    psi_destroy_solver(factors);
    free(system.values);
}

/* LAPACK gets four panels, and the first has two strips.  The last of each is ragged. */
START_TEST(a_large_dense_matrix_is_solved_and_can_be_interrupted)
{
    check_large(psi_dense_pattern(419), PSI_DENSE, _i);
}
END_TEST

/* Every row depends on one full block, and nothing depends on the other unknowns.  The symmetric
 * pattern of supernodes would have far more entries, so KLU does the work. */
START_TEST(heavy_unsymmetric_fill_is_solved)
{
    enum {
        BLOCK = 540,
        SIZE = 700
    };
    static size_t starts[SIZE + 1], columns[SIZE * BLOCK];
    size_t count = 0;
    for (size_t i = 0; i < SIZE; starts[++i] = count) {
        for (size_t j = i < BLOCK ? 0 : 1; j < BLOCK; j++)
            columns[count++] = j;
        if (i >= BLOCK)
            columns[count++] = i;
    }
    psi_pattern_t pattern;
    assert_ok(psi_sparse_pattern(&pattern, SIZE, starts, count, columns));
    uint64_t seed = 6;
    check_pattern(pattern, PSI_SPARSE, 0, &seed);
    psi_free_pattern(&pattern);
}
END_TEST

REGISTER_LOOPS(slow_large, 2, a_large_dense_matrix_is_solved_and_can_be_interrupted)
REGISTER_UNLESS(lacks_klu, slow_large_sparse, 1, heavy_unsymmetric_fill_is_solved)
