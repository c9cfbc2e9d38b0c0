/* Implicit Euler, M (y1 - y0) = h f(t0 + h, y1), by Newton's method from y0.  The linearised form
 * stops after one iteration; for a second-order system that is the step of Baraff and Witkin,
 * "Large steps in cloth simulation" (1998). */
#include "ode/equations.h"
#include "ode/implicit/jacobian.h"
#include "ode/implicit/linear_system.h"
#include "ode/methods/stepper.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ITERATIONS = 50
};

enum {
    CHANGE,
    CORRECTION,
    VECTORS
};

static ps_status_t iterate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    double *change = integrator->work + CHANGE * integrator->stride;
    double *correction = integrator->work + CORRECTION * integrator->stride;
    double *trial = integrator->trial;
    integrator->counters[PS_ODE_NEWTON_ITERATIONS]++;
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, attempt->end, trial, correction));
    if (psi_find_nonfinite(problem->size, correction) < problem->size)
        return PS_EOVERFLOW;
    PSI_TRY(psi_evaluate_jacobian(integrator, attempt->end, trial, correction));
    PSI_TRY(psi_set_up_shift(integrator, 0, (psi_complex_t){1 / attempt->step, 0}));
    psi_add_mass_product(problem, -1 / attempt->step, change, correction);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){correction, NULL}));
    for (size_t i = 0; i < problem->size; i++) {
        change[i] += correction[i];
        trial[i] += correction[i];
    }
    return psi_find_nonfinite(problem->size, trial) < problem->size ? PS_EOVERFLOW : PS_OK;
}

static ps_status_t attempt_linearized(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    size_t bytes = integrator->stride * sizeof(double);
    memcpy(integrator->trial, integrator->state, bytes);
    memset(integrator->work + CHANGE * integrator->stride, 0, bytes);
    return iterate(integrator, attempt);
}

/* Convergence is quadratic, so what remains is far less than the last correction. */
static ps_status_t attempt_full(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const double *correction = integrator->work + CORRECTION * integrator->stride;
    PSI_TRY(attempt_linearized(integrator, attempt));
    for (int iteration = 1; iteration < MAX_ITERATIONS; iteration++) {
        PSI_TRY(iterate(integrator, attempt));
        if (psi_weighted_norm(integrator->problem, correction, integrator->state,
                              integrator->trial) <= 0.3)
            return PS_OK;
    }
    return PS_ECONVERGE;
}

static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    (void)attempt;
    size_t stride = integrator->stride;
    double *coefficients = integrator->trial_interpolant.coefficients;
    memcpy(coefficients, integrator->state, stride * sizeof(double));
    memcpy(coefficients + stride, integrator->work + CHANGE * stride, stride * sizeof(double));
    integrator->trial_interpolant.terms = 2;
    return PS_OK;
}

const psi_stepper_t psi_linearized_euler = {.name = "linearised implicit Euler",
                                            .order = 1,
                                            .is_implicit = true,
                                            .needs_exact_jacobian = true,
                                            .vectors = VECTORS,
                                            .solvers = 1,
                                            .attempt = attempt_linearized,
                                            .interpolate = interpolate};

const psi_stepper_t psi_implicit_euler = {.name = "implicit Euler",
                                          .order = 1,
                                          .is_implicit = true,
                                          .vectors = VECTORS,
                                          .solvers = 1,
                                          .attempt = attempt_full,
                                          .interpolate = interpolate};
