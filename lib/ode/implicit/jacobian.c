#include "ode/implicit/jacobian.h"

#include "core/memory.h"
#include "ode/equations.h"
#include "ode/implicit/finite_differences.h"

#include <string.h>

ps_status_t psi_allocate_jacobian(const psi_problem_t *problem, double **values)
{
    if (problem->pattern.layout == PSI_DENSE && problem->equations > PSI_MAX_DENSE_SIZE)
        return psi_fail(PS_ELIMIT,
                        "a dense Jacobian is needed for %zu equations, and the limit is %d; "
                        "declare it banded or sparse",
                        problem->equations, PSI_MAX_DENSE_SIZE);
    *values = psi_allocate(psi_jacobian_length(problem), sizeof **values);
    return *values ? PS_OK : PS_ENOMEM;
}

ps_status_t psi_call_jacobian(const psi_integrator_t *integrator, double t, const double *y,
                              double *values)
{
    const psi_problem_t *problem = integrator->problem;
    size_t bytes = psi_jacobian_length(problem) * sizeof *values;
    if (problem->constant_jacobian) {
        memcpy(values, problem->constant_jacobian, bytes);
        return PS_OK;
    }
    memset(values, 0, bytes);
    t = psi_callback_time(integrator, t);
    int answer = problem->jacobian
                     ? problem->jacobian(t, y, values, integrator->user)
                     : problem->force_jacobian(t, y, y + problem->equations, values,
                                               values + problem->pattern.entries, integrator->user);
    return psi_callback_status("Jacobian", answer);
}

bool psi_find_bad_entry(const psi_problem_t *problem, const double *values, size_t *row,
                        size_t *column)
{
    for (size_t first = 0; first < problem->size; first += problem->equations) {
        for (*row = 0; *row < problem->equations; ++*row) {
            psi_matrix_row_t entries = psi_pattern_row(&problem->pattern, *row);
            size_t bad = psi_find_nonfinite(entries.count, values + entries.first);
            if (bad < entries.count) {
                *column = first + psi_row_column(&entries, bad);
                return true;
            }
        }
        values += problem->pattern.entries;
    }
    return false;
}

ps_status_t psi_evaluate_jacobian(psi_integrator_t *integrator, double t, const double *y,
                                  const double *f)
{
    psi_system_t *system = &integrator->system;
    integrator->counters[PS_ODE_JACOBIANS]++;
    system->has_jacobian = false;
    for (size_t k = 0; k < PSI_MAX_SOLVERS; k++)
        system->shifts[k].real = 0;
    const psi_problem_t *problem = integrator->problem;
    if (psi_has_jacobian(problem)) {
        PSI_TRY(psi_call_jacobian(integrator, t, y, system->jacobian));
        size_t length = psi_jacobian_length(problem);
        if (!problem->mends_jacobian || psi_find_nonfinite(length, system->jacobian) == length)
            return PS_OK;
    }
    return psi_difference_jacobian(integrator, t, y, f);
}
