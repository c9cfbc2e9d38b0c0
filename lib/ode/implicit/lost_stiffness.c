/* Near the pole of a saturated rate, the Jacobian changes by orders of magnitude within a
 * tolerance.  One that is too stiff makes Newton's corrections and the error estimate small alike,
 * while f_i stays large.  So where f_i is far beyond the component's pace, the diagonal entry is
 * measured again at the end of the step. */
#include "ode/implicit/lost_stiffness.h"

#include "ode/equations.h"
#include "ode/methods/step_size.h"

#include <string.h>

/* The component that f would carry the most tolerances beyond where the step has left it, among
 * those that the Jacobian calls stiff; or the size. */
static size_t find_most_held(const psi_integrator_t *integrator, double step)
{
    const psi_problem_t *problem = integrator->problem;
    const double *trial = integrator->trial;
    size_t worst = problem->size;
    double most = 100;
    for (size_t i = 0; i < problem->size; i++) {
        double mass = problem->mass.values ? problem->mass.values[i] : 1;
        double pull = fabs(step * integrator->trial_derivative[i]) -
                      fabs(5 * mass * (trial[i] - integrator->state[i]));
        double tolerance =
            fabs(mass) * (problem->absolute[i] + problem->relative[i] * fabs(trial[i]));
        if (pull > most * tolerance && mass != 0 &&
            step * psi_diagonal_entry(&problem->pattern, integrator->system.jacobian, i) / mass <
                -30) {
            most = pull / tolerance;
            worst = i;
        }
    }
    return worst;
}

ps_status_t psi_check_lost_stiffness(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    if (!attempt->has_derivative || problem->force || !psi_is_diagonal(&problem->mass.pattern))
        return PS_OK;
    size_t i = find_most_held(integrator, attempt->step);
    if (i == problem->size)
        return PS_OK;
    double *moved = integrator->scratch, *f = moved + integrator->stride, y = integrator->trial[i];
    double before = integrator->trial_derivative[i];
    double slope = psi_diagonal_entry(&problem->pattern, integrator->system.jacobian, i);
    double move = 0.01 * (problem->absolute[i] + problem->relative[i] * fabs(y));
    memcpy(moved, integrator->trial, problem->size * sizeof *moved);
    moved[i] += copysign(psi_max(move, 1e-10 * fabs(y)), -before * slope);
    ps_status_t status = psi_evaluate(integrator, integrator->rhs, attempt->end, moved, f);
    double change = f[i] - before;
    /* No change at all is an f in single precision. */
    if (status == PS_OK && change != 0 && change / (moved[i] - y) / slope < 0.2 &&
        fabs(change) < 0.01 * fabs(before)) {
        psi_reject_attempt(attempt, 0.3);
        integrator->history.reuses_jacobian &=
            integrator->history.jacobian_time == integrator->time;
    }
    return psi_may_retry(status) ? PS_OK : status;
}
