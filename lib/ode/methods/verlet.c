/* Velocity Verlet, with one evaluation a step.  The new force is taken at the velocity v0 + h a0,
 * which keeps order 2 when it depends on v; when it does not, the method is symplectic.  That
 * argument is kept as the anchor, so that a later call can evaluate the same force again. */
#include "ode/equations.h"
#include "ode/methods/stepper.h"

static ps_status_t find_acceleration(psi_integrator_t *integrator)
{
    const double *argument = integrator->history.anchored ? integrator->anchor : integrator->state;
    if (!integrator->has_derivative)
        PSI_TRY(psi_evaluate(integrator, integrator->slope, integrator->time, argument,
                             integrator->derivative));
    integrator->has_derivative = true;
    return PS_OK;
}

static ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    PSI_TRY(find_acceleration(integrator));
    size_t n = integrator->problem->equations;
    const double *q = integrator->state, *v = q + n, *before = integrator->derivative + n;
    double *argument = integrator->work, *trial = integrator->trial, step = attempt->step;
    for (size_t i = 0; i < n; i++) {
        trial[i] = argument[i] = q[i] + step * (v[i] + step / 2 * before[i]);
        argument[n + i] = v[i] + step * before[i];
    }
    PSI_TRY(psi_evaluate(integrator, integrator->slope, attempt->end, argument,
                         integrator->trial_derivative));
    const double *after = integrator->trial_derivative + n;
    for (size_t i = 0; i < n; i++)
        trial[n + i] = v[i] + step / 2 * (before[i] + after[i]);
    attempt->has_derivative = true;
    attempt->new_anchor = argument;
    return psi_find_nonfinite(2 * n, trial) < 2 * n ? PS_EOVERFLOW : PS_OK;
}

/* The parabola that has the right slope at the start and passes through both ends. */
static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    size_t n = integrator->problem->equations, stride = integrator->stride;
    const double *state = integrator->state;
    double *coefficients = integrator->trial_segment.coefficients;
    for (size_t i = 0; i < 2 * n; i++) {
        double linear = attempt->step * (i < n ? state[n + i] : integrator->derivative[i]);
        coefficients[i] = state[i];
        coefficients[stride + i] = linear;
        coefficients[2 * stride + i] = integrator->trial[i] - state[i] - linear;
    }
    integrator->trial_segment.terms = 3;
    return PS_OK;
}

const psi_stepper_t psi_verlet = {
    .name = "velocity Verlet", .vectors = 1, .attempt = attempt_step, .interpolate = interpolate};
