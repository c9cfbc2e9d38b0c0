/* Velocity Verlet, with one evaluation a step.  The new force is taken at the velocity v0 + h a0,
 * which keeps order 2 when it depends on v; when it does not, the method is symplectic.  That
 * argument is kept, so that a later call can evaluate the same force again.
 */
#include "ode/equations.h"
#include "ode/methods/stepper.h"

#include <string.h>

/* The vectors of `work`: the force's argument at the state, and at the end of the attempt. */
enum {
    ARGUMENT,
    TRIAL_ARGUMENT,
    VECTORS
};

static double *vector(const psi_integrator_t *integrator, size_t which)
{
    return integrator->work + which * integrator->stride;
}

static void reset(psi_integrator_t *integrator)
{
    memcpy(vector(integrator, ARGUMENT), integrator->state, integrator->stride * sizeof(double));
}

static void advance_argument(psi_integrator_t *integrator)
{
    memcpy(vector(integrator, ARGUMENT), vector(integrator, TRIAL_ARGUMENT),
           integrator->stride * sizeof(double));
}

static void save(psi_writer_t *writer, const psi_integrator_t *integrator)
{
    psi_write_doubles(writer, integrator->problem->size, vector(integrator, ARGUMENT));
}

static ps_status_t restore(psi_reader_t *reader, psi_integrator_t *integrator)
{
    return psi_read_finite(reader, integrator->problem->size, vector(integrator, ARGUMENT),
                           "argument of the force");
}

static ps_status_t find_acceleration(psi_integrator_t *integrator)
{
    const double *argument = vector(integrator, ARGUMENT);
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
    double *argument = vector(integrator, TRIAL_ARGUMENT), *trial = integrator->trial,
           step = attempt->step;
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
    return psi_find_nonfinite(2 * n, trial) < 2 * n ? PS_EOVERFLOW : PS_OK;
}

/* The parabola that has the right slope at the start and passes through both ends. */
static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    size_t n = integrator->problem->equations, stride = integrator->stride;
    const double *state = integrator->state;
    double *coefficients = integrator->trial_interpolant.coefficients;
    for (size_t i = 0; i < 2 * n; i++) {
        double linear = attempt->step * (i < n ? state[n + i] : integrator->derivative[i]);
        coefficients[i] = state[i];
        coefficients[stride + i] = linear;
        coefficients[2 * stride + i] = integrator->trial[i] - state[i] - linear;
    }
    integrator->trial_interpolant.terms = 3;
    return PS_OK;
}

const psi_stepper_t psi_verlet = {.name = "velocity Verlet",
                                  .order = 2,
                                  .needs_second_order = true,
                                  .vectors = VECTORS,
                                  .attempt = attempt_step,
                                  .interpolate = interpolate,
                                  .reset = reset,
                                  .commit = advance_argument,
                                  .save = save,
                                  .restore = restore};
