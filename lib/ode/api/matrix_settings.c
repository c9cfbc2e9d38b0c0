/* The public calls that describe the Jacobian and the mass matrix. */
#include "ode/api/handle.h"

#include "core/memory.h"
#include "linalg/sparse/sparse_lu.h"
#include "ode/implicit/jacobian.h"

#include <stdlib.h>

static ps_status_t rebuild(ps_ode_t *ode)
{
    psi_release_workspace(ode->integrator);
    psi_reset_method(ode->integrator);
    return PS_OK;
}

/* It takes `constant` over. */
static ps_status_t replace_jacobian(ps_ode_t *ode, ps_ode_jacobian_fn jacobian,
                                    ps_ode_force_jacobian_fn force_jacobian, double *constant)
{
    psi_problem_t *problem = &ode->problem;
    bool replaces = jacobian != problem->jacobian || constant;
    free(problem->constant_jacobian);
    problem->jacobian = jacobian;
    problem->force_jacobian = force_jacobian;
    problem->constant_jacobian = constant;
    problem->mends_jacobian &= !replaces;
    return rebuild(ode);
}

ps_status_t ps_ode_set_jacobian(ps_ode_t *ode, ps_ode_jacobian_fn jacobian)
{
    PSI_ENTER(ode);
    if (ode->problem.force)
        return psi_fail(PS_EINVAL, "the system is of second order; use ps_ode_set_force_jacobian");
    return replace_jacobian(ode, jacobian, NULL, NULL);
}

ps_status_t ps_ode_set_force_jacobian(ps_ode_t *ode, ps_ode_force_jacobian_fn jacobian)
{
    PSI_ENTER(ode);
    if (!ode->problem.force)
        return psi_fail(PS_EINVAL, "the system is of first order; use ps_ode_set_jacobian");
    return replace_jacobian(ode, NULL, jacobian, NULL);
}

ps_status_t ps_ode_set_constant_jacobian(ps_ode_t *ode, size_t count, const double *values)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(values);
    size_t row, column;
    PSI_TRY(psi_check_limit("the number of values", psi_jacobian_length(&ode->problem),
                            PSI_MAX_ENTRIES));
    PSI_TRY(psi_check_size("the number of values", count, psi_jacobian_length(&ode->problem)));
    if (psi_find_bad_entry(&ode->problem, values, &row, &column))
        return psi_fail(PS_EINVAL, "entry (%zu, %zu) of the Jacobian is NaN or infinite", row,
                        column);
    double *copy = psi_duplicate(values, count, sizeof *values);
    return copy ? replace_jacobian(ode, NULL, NULL, copy) : PS_ENOMEM;
}

static ps_status_t replace_pattern(ps_ode_t *ode, psi_pattern_t pattern)
{
    psi_problem_t *problem = &ode->problem;
    ps_status_t status = ode->check_pattern ? ode->check_pattern(ode->model, &pattern) : PS_OK;
    psi_free_pattern(status == PS_OK ? &problem->pattern : &pattern);
    PSI_TRY(status);
    problem->pattern = pattern;
    return replace_jacobian(ode, problem->jacobian, problem->force_jacobian, NULL);
}

ps_status_t ps_ode_set_dense(ps_ode_t *ode)
{
    PSI_ENTER(ode);
    return replace_pattern(ode, psi_dense_pattern(ode->problem.equations));
}

ps_status_t ps_ode_set_banded(ps_ode_t *ode, size_t lower, size_t upper)
{
    PSI_ENTER(ode);
    size_t n = ode->problem.equations;
    if (lower >= n || upper >= n)
        return psi_fail(
            PS_EINVAL, "the band has %zu lower and %zu upper diagonals; both must be below n = %zu",
            lower, upper, n);
    psi_pattern_t band = psi_banded_pattern(n, lower, upper);
    PSI_TRY(psi_check_limit("the number of entries in the band", band.entries, PSI_MAX_ENTRIES));
    return replace_pattern(ode, band);
}

ps_status_t ps_ode_set_sparse(ps_ode_t *ode, size_t n, const size_t *row_starts, size_t entries,
                              const size_t *columns)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_size("n", n, ode->problem.equations));
    if (ode->problem.solver == PS_ODE_SOLVER_AUTOMATIC)
        PSI_TRY(psi_require_sparse_solver());
    psi_pattern_t pattern;
    PSI_TRY(psi_sparse_pattern(&pattern, n, row_starts, entries, columns));
    return replace_pattern(ode, pattern);
}

ps_status_t ps_ode_set_linear_solver(ps_ode_t *ode, ps_ode_linear_solver_t solver)
{
    PSI_ENTER(ode);
    if ((unsigned)solver > PS_ODE_SOLVER_KRYLOV)
        return psi_fail(PS_EINVAL, "solver %d is not a ps_ode_linear_solver_t", (int)solver);
    if (solver == PS_ODE_SOLVER_SPARSE)
        PSI_TRY(psi_require_sparse_solver());
    ode->problem.solver = solver;
    return rebuild(ode);
}

static ps_status_t require_first_order(const ps_ode_t *ode)
{
    if (ode->problem.force)
        return psi_fail(PS_EINVAL, "Krylov solves need a first-order system");
    return PS_OK;
}

ps_status_t ps_ode_set_jacobian_product(ps_ode_t *ode, ps_ode_jacobian_product_fn product)
{
    PSI_ENTER(ode);
    if (product)
        PSI_TRY(require_first_order(ode));
    ode->problem.jacobian_product = product;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_preconditioner(ps_ode_t *ode, ps_ode_preconditioner_setup_fn setup,
                                      ps_ode_preconditioner_fn solve)
{
    PSI_ENTER(ode);
    if (setup && !solve)
        return psi_fail(PS_EINVAL, "the preconditioner has a setup, but its solve is NULL");
    if (solve)
        PSI_TRY(require_first_order(ode));
    ode->problem.preconditioner_setup = setup;
    ode->problem.preconditioner = solve;
    return rebuild(ode);
}

ps_status_t ps_ode_set_time_derivative(ps_ode_t *ode, ps_ode_rhs_fn time_derivative)
{
    PSI_ENTER(ode);
    ode->problem.time_derivative = time_derivative;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

ps_status_t ps_ode_set_autonomous(ps_ode_t *ode, int autonomous)
{
    PSI_ENTER(ode);
    ode->problem.autonomous = autonomous != 0;
    psi_reset_method(ode->integrator);
    return PS_OK;
}

static ps_status_t replace_mass(ps_ode_t *ode, psi_matrix_t mass)
{
    psi_problem_t *problem = &ode->problem;
    psi_free_matrix(&problem->mass);
    problem->mass = mass;
    problem->may_be_algebraic = !psi_is_diagonal(&mass.pattern);
    for (size_t i = 0; mass.values && !problem->may_be_algebraic && i < problem->equations; i++)
        problem->may_be_algebraic = mass.values[i] == 0;
    return rebuild(ode);
}

static ps_status_t copy_mass(ps_ode_t *ode, const psi_pattern_t *pattern, const double *values)
{
    PSI_REQUIRE_POINTER(values);
    PSI_TRY(psi_check_finite_array("the mass matrix's values", pattern->entries, values));
    psi_matrix_t mass;
    PSI_TRY(psi_compress_matrix(&mass, pattern, values));
    return replace_mass(ode, mass);
}

ps_status_t ps_ode_set_mass(ps_ode_t *ode, size_t n, const double *values)
{
    PSI_ENTER(ode);
    if (n == 0)
        return replace_mass(ode,
                            (psi_matrix_t){psi_banded_pattern(ode->problem.equations, 0, 0), NULL});
    PSI_TRY(psi_check_size("n", n, ode->problem.equations));
    PSI_TRY(psi_check_limit("the size of a dense mass matrix", n, PSI_MAX_DENSE_SIZE));
    psi_pattern_t pattern = psi_dense_pattern(n);
    return copy_mass(ode, &pattern, values);
}

ps_status_t ps_ode_set_diagonal_mass(ps_ode_t *ode, size_t n, const double *diagonal)
{
    PSI_ENTER(ode);
    PSI_REQUIRE_POINTER(diagonal);
    PSI_TRY(psi_check_size("n", n, ode->problem.equations));
    psi_pattern_t pattern = psi_banded_pattern(n, 0, 0);
    return copy_mass(ode, &pattern, diagonal);
}

ps_status_t ps_ode_set_sparse_mass(ps_ode_t *ode, size_t n, const size_t *row_starts,
                                   size_t entries, const size_t *columns, const double *values)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_size("n", n, ode->problem.equations));
    psi_pattern_t pattern;
    PSI_TRY(psi_sparse_pattern(&pattern, n, row_starts, entries, columns));
    ps_status_t status = copy_mass(ode, &pattern, values);
    psi_free_pattern(&pattern);
    return status;
}

ps_status_t ps_ode_set_index(ps_ode_t *ode, size_t size, const size_t *index)
{
    PSI_ENTER(ode);
    if (size > 0) {
        PSI_REQUIRE_POINTER(index);
        PSI_TRY(psi_check_size("the number of indices", size, ode->problem.size));
    }
    bool higher = false;
    for (size_t i = 0; i < size; i++) {
        if (index[i] < 1 || index[i] > 3)
            return psi_fail(PS_EINVAL, "index[%zu] is %zu; it must be 1, 2 or 3", i, index[i]);
        higher |= index[i] > 1;
    }
    size_t *copy = higher ? psi_duplicate(index, size, sizeof *index) : NULL;
    if (higher && !copy)
        return PS_ENOMEM;
    free(ode->problem.indices);
    ode->problem.indices = copy;
    return rebuild(ode);
}
