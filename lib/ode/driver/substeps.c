/* The clock is held at the end of the step, and the method covers its length in steps that the
 * clock could not count.  To the caller they are one step, with a straight interpolant. */
#include "ode/driver/substeps.h"

#include "core/minmax.h"
#include "ode/driver/dae_initial.h"
#include "ode/driver/workspace.h"
#include "ode/equations.h"
#include "ode/implicit/finite_differences.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ATTEMPTS = 2000,
    MOST_ATTEMPTS_IF_LARGE = 200 /* so that a blow-up is not slow to fail */
};

static ps_status_t evaluate(psi_integrator_t *integrator, double *f)
{
    size_t size = integrator->problem->size;
    psi_function_t function = psi_is_implicit(integrator) ? integrator->rhs : integrator->slope;
    PSI_TRY(psi_evaluate(integrator, function, integrator->time, integrator->state, f));
    return psi_find_nonfinite(size, f) < size ? PS_EOVERFLOW : PS_OK;
}

static ps_status_t accept(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    memcpy(integrator->state, integrator->trial, integrator->stride * sizeof(double));
    if (stepper->commit)
        stepper->commit(integrator);
    stepper->control->accept(integrator, attempt);
    integrator->history.reuses_jacobian = false;
    return evaluate(integrator, integrator->derivative);
}

static ps_status_t integrate(psi_integrator_t *integrator, double span)
{
    const psi_stepper_t *stepper = psi_current_stepper(integrator);
    psi_history_t *history = &integrator->history;
    int limit = integrator->problem->size > 1000 ? MOST_ATTEMPTS_IF_LARGE : MOST_ATTEMPTS;
    PSI_TRY(evaluate(integrator, integrator->derivative));
    integrator->has_derivative = true;
    if (stepper->reset)
        stepper->reset(integrator);
    double left = history->step = fabs(span);
    for (int attempts = 0; left > 0; attempts++) {
        if (attempts == limit || history->step < 0x1p-960)
            return PS_ECONVERGE;
        double step = copysign(psi_min(history->step, left), span);
        psi_attempt_t attempt = {step, integrator->time, step, .controlled = true};
        ps_status_t status = stepper->attempt(integrator, &attempt);
        if (status == PS_OK && attempt.error <= 1) {
            PSI_TRY(accept(integrator, &attempt));
            left -= fabs(step);
            continue;
        }
        if (status != PS_OK && !psi_may_retry(status))
            return status;
        psi_clean_padding(integrator);
        stepper->control->reject(integrator, &attempt,
                                 status == PS_OK && !isfinite(attempt.error) ? PS_EOVERFLOW
                                                                             : status);
    }
    return PS_OK;
}

/* Algebraic components follow a jump in f at once.  Without one, they have met a singular point,
 * and any other solution of their equations would be a guess. */
static ps_status_t follow_jump(psi_integrator_t *integrator, double span)
{
    const psi_problem_t *problem = integrator->problem;
    size_t first = psi_first_equation(problem);
    double *before = integrator->trial_derivative, *f = integrator->derivative;
    memcpy(before, f, problem->size * sizeof *f);
    for (size_t i = 0; psi_is_diagonal(&problem->mass.pattern) && i < problem->size; i++) {
        double mass = psi_diagonal_mass(problem, i);
        integrator->state[i] += mass != 0 ? 2 * span * f[i] / mass : 0;
    }
    PSI_TRY(evaluate(integrator, f));
    bool jumps = false;
    for (size_t i = 0; i < problem->equations && !jumps; i++)
        jumps = fabs(f[first + i] - before[first + i]) >
                1e-8 * psi_size_of_terms(problem, integrator->system.jacobian, integrator->state,
                                         before, i);
    return jumps ? psi_make_consistent(integrator) : PS_ECONVERGE;
}

ps_status_t psi_take_substeps(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    const psi_problem_t *problem = integrator->problem;
    size_t stride = integrator->stride, bytes = stride * sizeof(double);
    double *saved = integrator->interpolant.coefficients, time = integrator->time;
    double direction = integrator->history.direction;
    if (problem->indices)
        return PS_ECONVERGE;
    memcpy(saved, integrator->state, bytes);
    memcpy(saved + stride, integrator->derivative, bytes);
    integrator->interpolant.terms = 0;
    psi_restart(integrator);
    integrator->history.direction = direction;
    integrator->time = attempt->end;
    ps_status_t status = problem->may_be_algebraic && psi_is_implicit(integrator)
                             ? follow_jump(integrator, attempt->step)
                             : integrate(integrator, attempt->step);
    double *line = integrator->trial_interpolant.coefficients;
    for (size_t i = 0; i < stride; i++) {
        integrator->trial[i] = integrator->state[i];
        line[i] = integrator->state[i] = saved[i];
        line[stride + i] = integrator->trial[i] - saved[i];
    }
    memcpy(integrator->derivative, saved + stride, bytes);
    psi_clean_padding(integrator);
    integrator->trial_interpolant.terms = 2;
    integrator->time = time;
    psi_restart(integrator);
    integrator->history.direction = direction;
    integrator->history.consistent = status == PS_OK;
    *attempt = (psi_attempt_t){.step = attempt->step, .end = attempt->end};
    return status;
}
