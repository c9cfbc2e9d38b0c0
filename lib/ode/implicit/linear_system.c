#include "ode/implicit/linear_system.h"

#include "core/memory.h"
#include "linalg/direct/create.h"
#include "ode/equations.h"
#include "ode/implicit/coloring.h"
#include "ode/implicit/jacobian.h"
#include "ode/methods/stepper.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void psi_free_system(psi_system_t *system)
{
    for (size_t k = 0; k < PSI_MAX_SOLVERS; k++)
        psi_destroy_solver(system->solvers[k]);
    free(system->jacobian);
    free(system->groups);
    *system = (psi_system_t){0};
}

static ps_status_t allocate_jacobian(psi_system_t *system, const psi_problem_t *problem)
{
    PSI_TRY(psi_allocate_jacobian(problem, &system->jacobian));
    if (!psi_has_jacobian(problem) || problem->mends_jacobian)
        PSI_TRY(psi_group_columns(&problem->pattern, &system->group_count, &system->groups));
    /* From about a dozen equations on, dense factors cost more than the rest of a step. */
    bool costly = psi_factors_are_costly(problem);
    bool middling = psi_chosen_solver(problem) == PSI_DENSE && problem->equations > 12;
    double cheap_rate = psi_has_jacobian(problem) ? 0.001 : 0.01;
    system->tolerable_rate = costly ? 0.2 : middling ? 0.05 : cheap_rate;
    system->hold_ratio = costly ? 3 : middling ? 2 : 1.2;
    return PS_OK;
}

static ps_status_t allocate_solver(psi_integrator_t *integrator, size_t index)
{
    const psi_problem_t *problem = integrator->problem;
    psi_system_t *system = &integrator->system;
    if (problem->create_solver)
        return problem->create_solver(&system->solvers[index], integrator, index > 0);
    psi_pencil_t pencil = {&problem->mass, &problem->pattern, system->jacobian,
                           problem->force ? system->jacobian + problem->pattern.entries : NULL};
    return psi_create_direct_solver(&system->solvers[index], psi_chosen_solver(problem), &pencil,
                                    index > 0);
}

ps_status_t psi_allocate_system(psi_integrator_t *integrator, size_t solvers)
{
    psi_system_t *system = &integrator->system;
    ps_status_t status = system->jacobian ? PS_OK : allocate_jacobian(system, integrator->problem);
    for (size_t k = 0; k < solvers && status == PS_OK; k++)
        status = system->solvers[k] ? PS_OK : allocate_solver(integrator, k);
    if (status != PS_OK)
        psi_free_system(system);
    return status;
}

/* Returns f at the Jacobian's state, or NULL if that is not known. */
static const double *move_jacobian_state(psi_integrator_t *integrator)
{
    psi_history_t *history = &integrator->history;
    if (history->reuses_jacobian)
        return NULL;
    memcpy(integrator->jacobian_state, integrator->state, integrator->stride * sizeof(double));
    history->jacobian_time = integrator->time;
    history->reuses_jacobian = true;
    return integrator->derivative;
}

ps_status_t psi_update_jacobian(psi_integrator_t *integrator)
{
    psi_history_t *history = &integrator->history;
    size_t solvers = psi_current_stepper(integrator)->solvers;
    if (!integrator->system.solvers[solvers - 1])
        PSI_TRY(psi_allocate_system(integrator, solvers));
    if (history->reuses_jacobian && integrator->system.has_jacobian)
        return PS_OK;
    const double *f = move_jacobian_state(integrator);
    PSI_TRY(
        psi_evaluate_jacobian(integrator, history->jacobian_time, integrator->jacobian_state, f));
    integrator->system.has_jacobian = true;
    return PS_OK;
}

ps_status_t psi_update_preconditioner(psi_integrator_t *integrator, double shift)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    if (!problem->preconditioner_setup ||
        (history->reuses_jacobian && integrator->system.has_jacobian))
        return PS_OK;
    move_jacobian_state(integrator);
    integrator->counters[PS_ODE_FACTORIZATIONS]++;
    int answer =
        problem->preconditioner_setup(psi_callback_time(integrator, history->jacobian_time),
                                      integrator->jacobian_state, shift, integrator->user);
    integrator->system.has_jacobian = answer == 0;
    return psi_callback_status("preconditioner's setup", answer);
}

/* One part of r_v + (s M - D) r_q, where `other` is the other part of r_q and `cross` its factor.
 */
static void reduce(const psi_integrator_t *integrator, const double *part, double shift,
                   const double *other, double cross, double *result)
{
    const psi_problem_t *problem = integrator->problem;
    const psi_matrix_t *mass = &problem->mass;
    size_t n = problem->equations;
    memcpy(result, part + n, n * sizeof *result);
    memset(result + n, 0, (psi_padded(n) - n) * sizeof *result);
    psi_add_matrix_product(&mass->pattern, mass->values, shift, part, result);
    if (other)
        psi_add_matrix_product(&mass->pattern, mass->values, cross, other, result);
    psi_add_matrix_product(&problem->pattern,
                           integrator->system.jacobian + problem->pattern.entries, -1, part,
                           result);
}

/* The system s x_q - x_v = r_q, -K x_q + (s M - D) x_v = r_v has half the size without x_v:
 *     (s^2 M - s D - K) x_q = r_v + (s M - D) r_q,    x_v = s x_q - r_q. */
ps_status_t psi_solve_second_order(psi_integrator_t *integrator, size_t index,
                                   psi_split_complex_t x)
{
    size_t n = integrator->problem->equations;
    psi_complex_t shift = integrator->system.shifts[index];
    double *real = integrator->scratch, *imaginary = x.imaginary ? real + integrator->stride : NULL;
    reduce(integrator, x.real, shift.real, x.imaginary, -shift.imaginary, real);
    if (imaginary)
        reduce(integrator, x.imaginary, shift.real, x.real, shift.imaginary, imaginary);
    PSI_TRY(psi_solve(integrator->system.solvers[index], (psi_split_complex_t){real, imaginary}));
    for (size_t i = 0; i < n; i++) {
        x.real[n + i] = shift.real * real[i] - x.real[i];
        x.real[i] = real[i];
    }
    for (size_t i = 0; imaginary && i < n; i++) {
        x.real[n + i] -= shift.imaginary * imaginary[i];
        x.imaginary[n + i] = shift.real * imaginary[i] + shift.imaginary * real[i] - x.imaginary[i];
        x.imaginary[i] = imaginary[i];
    }
    return PS_OK;
}
