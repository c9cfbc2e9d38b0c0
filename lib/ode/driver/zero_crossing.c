/* A saturated rate such as -y / (K + y) is nearly the same on both sides of its zero and the pole
 * behind it, so a step across them has a small error estimate.  But a solution passes y_i = 0 only
 * where f_i points that way, and one more evaluation shows whether it does.
 *
 * Within its absolute tolerance a component may have either sign.  It is checked when it leaves
 * that range with another sign than it had on entering. */
#include "ode/driver/zero_crossing.h"

#include "core/minmax.h"
#include "ode/equations.h"
#include "ode/methods/step_size.h"

enum {
    MOST_SINGLE_PROBES = 2 /* in a large system, some component crosses in every step */
};

static bool has_crossed(const psi_integrator_t *integrator, const double *y, size_t i)
{
    return integrator->signs[i] * y[i] < -integrator->problem->absolute[i];
}

/* Not quite zero, where f might divide by it. */
static double near_zero(const psi_integrator_t *integrator, size_t i)
{
    return integrator->signs[i] * integrator->problem->absolute[i] * 0x1p-60;
}

/* f at one end of the step, with one component at zero, or all that have crossed if `only` is the
 * size.  Where f refuses, the result is NaN. */
static ps_status_t probe(psi_integrator_t *integrator, double t, const double *y, size_t only,
                         double *f)
{
    size_t size = integrator->problem->size;
    double *moved = integrator->scratch;
    for (size_t i = 0; i < size; i++) {
        bool moves = only == size ? has_crossed(integrator, y, i) : i == only;
        moved[i] = moves ? near_zero(integrator, i) : y[i];
    }
    ps_status_t status = psi_evaluate(integrator, integrator->rhs, t, moved, f);
    for (size_t i = 0; status != PS_OK && i < size; i++)
        f[i] = NAN;
    return psi_may_retry(status) ? PS_OK : status;
}

/* Whether f_i at zero is against the step's change in y_i, or negligible beside it. */
static bool is_blocked(const psi_integrator_t *integrator, const psi_attempt_t *attempt,
                       const double *f, size_t i)
{
    const psi_problem_t *problem = integrator->problem;
    size_t first = psi_first_equation(problem);
    double mass = problem->mass.values && i >= first ? problem->mass.values[i - first] : 1;
    double change = integrator->trial[i] - integrator->state[i];
    return mass != 0 && attempt->step * f[i] / (mass * change) < 1e-6;
}

/* Neighbours that cross together may seem to block each other, and a stiff component follows its
 * forcing only from the crossing on.  So it is probed alone, at both ends of the step. */
static ps_status_t confirm(psi_integrator_t *integrator, const psi_attempt_t *attempt, size_t i,
                           bool *blocked)
{
    double *f = integrator->scratch + 2 * integrator->stride;
    PSI_TRY(probe(integrator, attempt->end, integrator->trial, i, f));
    *blocked = is_blocked(integrator, attempt, f, i);
    if (!*blocked)
        return PS_OK;
    PSI_TRY(probe(integrator, integrator->time, integrator->state, i, f));
    *blocked = is_blocked(integrator, attempt, f, i);
    return PS_OK;
}

/* A component that is already a little beyond zero may be beyond the pole too, where no shorter
 * step would help.  It goes back to zero, where the problem is stiff. */
static void retreat(psi_integrator_t *integrator, psi_attempt_t *attempt, const double *f)
{
    double *state = integrator->state, share = 1;
    for (size_t i = 0; i < integrator->problem->size; i++) {
        if (!has_crossed(integrator, integrator->trial, i) ||
            !is_blocked(integrator, attempt, f, i))
            continue;
        if (integrator->signs[i] * state[i] > 0) {
            share = psi_min(share, state[i] / (state[i] - integrator->trial[i]));
            continue;
        }
        state[i] = 0;
        integrator->has_derivative = false;
        integrator->history.reuses_jacobian = integrator->history.can_extrapolate = false;
        attempt->stiffness = psi_is_implicit(integrator) ? 0 : INFINITY;
    }
    psi_reject_attempt(attempt, psi_min(share, 0.9));
}

/* A state that has crossed already was put there by the caller. */
static bool any_has_crossed(psi_integrator_t *integrator)
{
    bool any = false;
    for (size_t i = 0; i < integrator->problem->size; i++) {
        if (!has_crossed(integrator, integrator->trial, i))
            continue;
        if (has_crossed(integrator, integrator->state, i))
            integrator->signs[i] = -integrator->signs[i];
        else
            any = true;
    }
    return any;
}

ps_status_t psi_check_zero_crossings(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    if (!any_has_crossed(integrator) || !psi_is_diagonal(&problem->mass.pattern))
        return PS_OK;
    double *f = integrator->scratch + integrator->stride;
    PSI_TRY(probe(integrator, attempt->end, integrator->trial, problem->size, f));
    bool blocked = false;
    for (size_t i = 0, probes = 0; i < problem->size && !blocked && probes < MOST_SINGLE_PROBES;
         i++)
        if (has_crossed(integrator, integrator->trial, i) &&
            is_blocked(integrator, attempt, f, i)) {
            PSI_TRY(confirm(integrator, attempt, i, &blocked));
            probes++;
        }
    if (blocked)
        retreat(integrator, attempt, f);
    for (size_t i = 0; i < problem->size && !blocked; i++)
        if (has_crossed(integrator, integrator->trial, i))
            integrator->signs[i] = -integrator->signs[i];
    return PS_OK;
}
