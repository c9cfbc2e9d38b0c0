#include "ode/methods/step_size.h"

#include "core/minmax.h"
#include "ode/equations.h"

#include <string.h>

static const double longest_step = 0x1p1020;

/* x^power to within 1%, for x >= 0 and |power| <= 1/2.  The bits of a double are nearly its
 * logarithm, and a parabola mends the rest.  pow() would be a tenth of a small system's step. */
static double rough_power(double x, double power)
{
    const double bend = 0.344;
    const int64_t fraction_mask = (INT64_C(1) << 52) - 1, one = INT64_C(1023) << 52;
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    double fraction = (bits & fraction_mask) * 0x1p-52;
    double logarithm = (bits - one) + 0x1p52 * bend * fraction * (1 - fraction);
    bits = (int64_t)(power * logarithm) + one;
    fraction = (bits & fraction_mask) * 0x1p-52;
    bits -= (int64_t)(0x1p52 * bend * fraction * (1 - fraction));
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* f / M, roughly; zero for an algebraic equation. */
static void divide_roughly(const psi_integrator_t *integrator, const double *f, double *slope)
{
    const psi_problem_t *problem = integrator->problem;
    bool divided = !psi_is_implicit(integrator) || !problem->mass.values;
    for (size_t i = 0; i < problem->size; i++) {
        double mass = divided ? 1 : psi_mass_of(problem, i);
        slope[i] = mass > 0 ? f[i] / mass : 0;
    }
}

/* The norm of y'' from one Euler step, or 0 if f fails there. */
static ps_status_t measure_curvature(psi_integrator_t *integrator, const double *slope, double step,
                                     double *curvature)
{
    const psi_problem_t *problem = integrator->problem;
    double *moved = integrator->trial, *change = integrator->trial_derivative;
    bool is_implicit = psi_is_implicit(integrator);
    for (size_t i = 0; i < problem->size; i++)
        moved[i] = integrator->state[i] + step * slope[i];
    ps_status_t status = psi_evaluate(integrator, is_implicit ? integrator->rhs : integrator->slope,
                                      integrator->time + step, moved, change);
    *curvature = 0;
    if (status != PS_OK)
        return psi_may_retry(status) ? PS_OK : status;
    for (size_t i = 0; i < problem->size; i++)
        change[i] -= integrator->derivative[i];
    divide_roughly(integrator, change, change);
    *curvature =
        psi_max(psi_weighted_norm(problem, change, integrator->state, moved) / fabs(step), 0);
    return PS_OK;
}

/* A share of the time in which y' or y'' would change y by its own size, which is 1 / precision
 * tolerances.  Where neither says anything, a small share of the span. */
ps_status_t psi_choose_first_step(psi_integrator_t *integrator, double end)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    history->step = problem->first_step;
    if (history->step > 0)
        return PS_OK;
    double *slope = integrator->trial_interpolant.coefficients, curvature;
    double span = psi_min(fabs(end - integrator->time), longest_step);
    divide_roughly(integrator, integrator->derivative, slope);
    double rate = problem->precision *
                  psi_weighted_norm(problem, slope, integrator->state, integrator->state);
    double probe = rate > 0 && isfinite(rate) ? 0.01 / rate : 1e-8 * span;
    probe = psi_min(psi_max(probe, 4 * psi_shortest_step(integrator->time)), span / 2);
    PSI_TRY(measure_curvature(integrator, slope, history->direction * probe, &curvature));
    rate = psi_max(rate, sqrt(problem->precision * curvature));
    double step = isfinite(rate) ? 0.5 * rough_power(problem->precision, 1.0 / 6) / rate : probe;
    history->step = psi_min(psi_min(step, 100 * probe), longest_step);
    return PS_OK;
}

/* Aim at the step that would just meet the tolerance.  While that is shrinking, expect it to go on
 * doing so (Gustafsson, ACM Trans. Math. Softw. 20, 1994). */
static void accept(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    psi_history_t *history = &integrator->history;
    double length = fabs(attempt->nominal), planned = history->step;
    double ideal = length * rough_power(attempt->error, -0.5 / attempt->error_order);
    double next = attempt->safety * ideal;
    if (ideal < history->ideal_step)
        next *= ideal / history->ideal_step;
    double growth = history->rejected ? 1 : 8;
    next = psi_max(psi_min(next, growth * length), 0.2 * length);
    history->ideal_step = psi_min(ideal, 2 * length);
    history->rejected = false;
    history->reuses_jacobian = attempt->keeps_jacobian;
    if (history->reuses_jacobian && next > 0.95 * length &&
        next < integrator->system.hold_ratio * length)
        next = length;
    if (length < 0.5 * planned) { /* cut short to land, which says little about longer steps */
        history->ideal_step = 0;
        next = ideal > 1.5 * length ? planned : next;
    }
    history->step = psi_min(next, longest_step);
}

static void reject(psi_integrator_t *integrator, const psi_attempt_t *attempt, ps_status_t cause)
{
    psi_history_t *history = &integrator->history;
    double factor = cause == PS_ECONVERGE ? 0.5 : 0.25;
    if (cause == PS_OK) {
        factor = attempt->safety * rough_power(attempt->error, -0.5 / attempt->error_order);
        factor = psi_max(factor, history->rejected || history->ideal_step == 0 ? 0.1 : 0.2);
    }
    history->step = factor * fabs(attempt->step);
    history->rejected = true;
    if (history->jacobian_time != integrator->time)
        history->reuses_jacobian = false;
}

const psi_step_control_t psi_predictive_control = {accept, reject};
