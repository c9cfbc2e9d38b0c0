/* With A = s M - J, and C the derivative of J S + df/dq by y,
 *     A x_y = r_y,    A x_S = r_S + C x_y.
 * Without C, Newton's method would fail often.  A formula has it exactly, and callbacks by a
 * difference. */
#include "ode/sensitivity/block_solver.h"

#include "core/memory.h"
#include "linalg/direct/create.h"
#include "ode/equations.h"
#include "ode/sensitivity/differences.h"
#include "ode/sensitivity/linearization.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    psi_linear_solver_t solver;
    const psi_integrator_t *integrator;
    psi_pattern_t pattern; /* the first block of the problem's, whose arrays it borrows */
    psi_matrix_t mass;     /* likewise */
    psi_linear_solver_t *factors;
    psi_split_complex_t column;  /* padded */
    double *f, *moved, *moved_f; /* for differences, with f at the Jacobian's state */
} block_solver_t;

static ps_status_t evaluate(const block_solver_t *block, const double *state, double *f)
{
    const psi_integrator_t *integrator = block->integrator;
    double t = psi_callback_time(integrator, integrator->history.jacobian_time);
    return psi_callback_status("right-hand side",
                               psi_differenced_rhs(t, state, f, integrator->problem->user));
}

/* x_S += C x_y.  The difference is long, since f has those of S within it. */
static ps_status_t add_coupling(const block_solver_t *block, double *x)
{
    const psi_integrator_t *integrator = block->integrator;
    const psi_problem_t *problem = integrator->problem;
    const double *state = integrator->jacobian_state;
    size_t n = block->pattern.size;
    if (!block->f) {
        psi_add_coupling(problem->user,
                         psi_callback_time(integrator, integrator->history.jacobian_time), state, x,
                         x + n);
        return PS_OK;
    }
    double rate = 0;
    for (size_t i = 0; i < n; i++)
        rate = fmax(rate, 1e3 * fabs(x[i]) / psi_typical_size(problem, i, state[i]));
    if (!isnormal(rate))
        return PS_OK;
    memcpy(block->moved, state, problem->size * sizeof *state);
    for (size_t i = 0; i < n; i++)
        block->moved[i] += x[i] / rate;
    ps_status_t status = evaluate(block, block->moved, block->moved_f);
    for (size_t i = n; status == PS_OK && i < problem->size; i++)
        if (isfinite(block->moved_f[i] - block->f[i]))
            x[i] += rate * (block->moved_f[i] - block->f[i]);
    return psi_may_retry(status) ? PS_OK : status;
}

static ps_status_t set_up(psi_linear_solver_t *solver, psi_complex_t shift)
{
    block_solver_t *block = (block_solver_t *)solver;
    size_t n = block->pattern.size, size = block->integrator->problem->size;
    PSI_TRY(psi_set_up_solver(block->factors, shift));
    if (block->f)
        PSI_TRY(evaluate(block, block->integrator->jacobian_state, block->f));
    /* The sign for the Jacobian as declared, whose other blocks are zero. */
    solver->negative_determinant = block->factors->negative_determinant;
    for (size_t i = n; (shift.real < 0 || block->mass.values) && i < size; i++)
        solver->negative_determinant ^=
            shift.real * (block->mass.values ? block->mass.values[i] : 1) < 0;
    return PS_OK;
}

/* The column whose items are `spacing` apart from `first` on. */
static ps_status_t solve_column(block_solver_t *block, psi_split_complex_t x, size_t first,
                                size_t spacing)
{
    size_t n = block->pattern.size;
    psi_split_complex_t column = block->column;
    for (size_t i = 0; i < psi_padded(n); i++) {
        column.real[i] = i < n ? x.real[first + i * spacing] : 0;
        if (x.imaginary)
            column.imaginary[i] = i < n ? x.imaginary[first + i * spacing] : 0;
    }
    PSI_TRY(psi_solve(block->factors, column));
    for (size_t i = 0; i < n; i++) {
        x.real[first + i * spacing] = column.real[i];
        if (x.imaginary)
            x.imaginary[first + i * spacing] = column.imaginary[i];
    }
    return PS_OK;
}

static ps_status_t solve(psi_linear_solver_t *solver, psi_split_complex_t x)
{
    block_solver_t *block = (block_solver_t *)solver;
    const psi_sensitivity_t *sensitivity = block->integrator->problem->user;
    size_t n = sensitivity->n;
    PSI_TRY(solve_column(block, x, 0, 1));
    PSI_TRY(add_coupling(block, x.real));
    if (x.imaginary)
        PSI_TRY(add_coupling(block, x.imaginary));
    for (size_t k = 0; k < sensitivity->m; k++)
        PSI_TRY(solve_column(block, x, n + k, sensitivity->m));
    return PS_OK;
}

static void destroy(psi_linear_solver_t *solver)
{
    block_solver_t *block = (block_solver_t *)solver;
    psi_destroy_solver(block->factors);
    free(block->column.real);
    free(block);
}

static ps_status_t allocate_factors(block_solver_t *block, const psi_sensitivity_t *sensitivity,
                                    bool is_complex)
{
    size_t stride = psi_padded(block->pattern.size);
    size_t size = sensitivity->curvature.run ? 0 : block->integrator->problem->size;
    block->column.real = psi_allocate(2 * stride + 3 * size, sizeof(double));
    if (!block->column.real)
        return PS_ENOMEM;
    block->column.imaginary = is_complex ? block->column.real + stride : NULL;
    if (size > 0) {
        block->f = block->column.real + 2 * stride;
        block->moved = block->f + size;
        block->moved_f = block->moved + size;
    }
    psi_pencil_t pencil = {&block->mass, &block->pattern, block->integrator->system.jacobian, NULL};
    return psi_create_direct_solver(&block->factors, sensitivity->solver, &pencil, is_complex);
}

ps_status_t psi_create_block_solver(psi_linear_solver_t **solver,
                                    const psi_integrator_t *integrator, bool is_complex)
{
    const psi_problem_t *problem = integrator->problem;
    const psi_sensitivity_t *sensitivity = problem->user;
    if (problem->may_be_algebraic)
        return psi_fail(PS_EINVAL, "sensitivities need a diagonal mass matrix without zeros");
    block_solver_t *block = psi_allocate(1, sizeof *block);
    if (!block)
        return PS_ENOMEM;
    *block =
        (block_solver_t){.solver = {.methods = {set_up, solve}, .destroy = destroy},
                         .integrator = integrator,
                         .pattern = problem->pattern,
                         .mass = {psi_banded_pattern(sensitivity->n, 0, 0), problem->mass.values}};
    block->pattern.size = sensitivity->n;
    ps_status_t status = allocate_factors(block, sensitivity, is_complex);
    if (status == PS_OK)
        *solver = &block->solver;
    else
        destroy(&block->solver);
    return status;
}
