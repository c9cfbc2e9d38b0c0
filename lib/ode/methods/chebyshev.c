/* The Runge-Kutta-Chebyshev method of order 2, after Sommeijer, Shampine and Verwer, J. Comput.
 * Appl. Math. 88 (1997).  Its s stages follow the recurrence of the Chebyshev polynomials T_j, so
 * it needs few vectors, and is stable for real rates up to 0.65 s^2 / h. */
#include "ode/methods/power_method.h"
#include "ode/methods/step_kernels.h"

enum {
    STEPS_BETWEEN_ESTIMATES = 40,
    MOST_STAGES = 1000
};

static const double stability = 0.65, damping = 2.0 / 13;

/* T_j and its first two derivatives, at a point w. */
typedef struct {
    double value, slope, curvature;
} chebyshev_t;

static chebyshev_t next_polynomial(chebyshev_t last, chebyshev_t older, double w)
{
    return (chebyshev_t){2 * w * last.value - older.value,
                         2 * w * last.slope - older.slope + 2 * last.value,
                         2 * w * last.curvature - older.curvature + 4 * last.slope};
}

/* T_s' / T_s''. */
static double stretch_of(size_t stages, double w)
{
    chebyshev_t older = {1, 0, 0}, last = {w, 1, 0};
    for (size_t j = 2; j <= stages; j++) {
        chebyshev_t next = next_polynomial(last, older, w);
        older = last;
        last = next;
    }
    return last.slope / last.curvature;
}

/* The stage is y0 + mu (last - y0) + nu (older - y0) + newest f(last) + first f(y0). */
typedef struct {
    double mu, nu, newest, first;
} weights_t;

static void form_stage(const psi_integrator_t *integrator, weights_t weights, const double *last,
                       const double *older, const double *slope, double *stage)
{
    const double *state = integrator->state, *derivative = integrator->derivative;
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t start = psi_load(state + i), sum = weights.first * psi_load(derivative + i);
        sum = psi_add_scaled(sum, weights.newest, psi_load(slope + i));
        sum = psi_add_scaled(sum, weights.nu, psi_load(older + i) - start);
        psi_store(stage + i, start + psi_add_scaled(sum, weights.mu, psi_load(last + i) - start));
    }
}

/* Stage j is (1 - b_j T_j(w) + b_j T_j(w + stretch h J)) y0, with b_j = T_j'' / T_j'^2.  The
 * stages take turns in two vectors, so that the last is left in the trial state. */
static ps_status_t take_stages(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                               size_t stages)
{
    double w = 1 + damping / (stages * stages), stretch = stretch_of(stages, w), h = attempt->step;
    double *turns[] = {integrator->trial, integrator->work}, *slope = integrator->trial_derivative;
    const double *older = integrator->state;
    chebyshev_t t_older = {1, 0, 0}, t_last = {w, 1, 0};
    double b_last = 1 / (4 * w * w), b_older = b_last, fraction = stretch * b_last;
    form_stage(integrator, (weights_t){.first = h * fraction}, older, older, older,
               turns[(stages - 1) % 2]);
    for (size_t j = 2; j <= stages; j++) {
        double *last = turns[(stages - j + 1) % 2];
        PSI_TRY(psi_evaluate(integrator, integrator->slope, integrator->time + fraction * h, last,
                             slope));
        chebyshev_t t = next_polynomial(t_last, t_older, w);
        double b = t.curvature / (t.slope * t.slope), newest = 2 * h * stretch * b / b_last;
        weights_t weights = {2 * w * b / b_last, -b / b_older, newest,
                             -newest * (1 - b_last * t_last.value)};
        form_stage(integrator, weights, last, older, slope, turns[(stages - j) % 2]);
        older = last;
        fraction = stretch * t.curvature / t.slope;
        t_older = t_last, t_last = t;
        b_older = b_last, b_last = b;
    }
    return PS_OK;
}

/* At order 2 the errors of many steps add up to far more than one tolerance.  So each gets a share
 * that falls with the number of steps. */
static void estimate(const psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    double *error = integrator->work;
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t slopes =
            psi_load(integrator->derivative + i) + psi_load(integrator->trial_derivative + i);
        psi_doubles_t change = psi_load(integrator->trial + i) - psi_load(integrator->state + i);
        psi_store(error + i, psi_add_scaled(-0.8 * change, 0.4 * attempt->step, slopes));
    }
    double squared_share = psi_min(psi_max(300 * integrator->problem->precision, 1e-4), 1);
    attempt->error = psi_error_norm(integrator, error, stride) / squared_share;
}

/* Rounding grows as the square of the number of stages. */
static double most_stages(const psi_problem_t *problem)
{
    return psi_max(psi_min(sqrt(0.01 * problem->precision / DBL_EPSILON), MOST_STAGES), 3);
}

static ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    psi_history_t *history = &integrator->history;
    psi_spectrum_t spectrum;
    if (history->radius == 0 || history->steps_with_radius >= STEPS_BETWEEN_ESTIMATES) {
        PSI_TRY(psi_estimate_spectrum(integrator, NULL, &spectrum));
        history->radius = psi_max(psi_max(spectrum.radius, history->radius / 2), DBL_MIN);
        history->steps_with_radius = 0;
    }
    double stages = psi_max(ceil(sqrt(1 + fabs(attempt->step) * history->radius / stability)), 2);
    double excess = stages / most_stages(integrator->problem);
    attempt->error_order = 3;
    attempt->safety = 0.85;
    if (excess > 1.1) {
        psi_reject_attempt(attempt, 1 / (excess * excess));
        return PS_OK;
    }
    PSI_TRY(take_stages(integrator, attempt, (size_t)stages));
    PSI_TRY(psi_evaluate(integrator, integrator->slope, attempt->end, integrator->trial,
                         integrator->trial_derivative));
    attempt->has_derivative = true;
    estimate(integrator, attempt);
    /* If the step was unstable, its error points along the mode at fault. */
    if (!(attempt->error < 10)) {
        PSI_TRY(psi_estimate_spectrum(integrator, integrator->work, &spectrum));
        history->radius = psi_max(spectrum.radius, history->radius);
    }
    return PS_OK;
}

/* The cubic with the values and slopes of both ends. */
static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    double *coefficients = integrator->trial_interpolant.coefficients;
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t start = psi_load(integrator->state + i);
        psi_doubles_t change = psi_load(integrator->trial + i) - start;
        psi_doubles_t first = attempt->step * psi_load(integrator->derivative + i);
        psi_doubles_t last = attempt->step * psi_load(integrator->trial_derivative + i);
        psi_store(coefficients + i, start);
        psi_store(coefficients + stride + i, first);
        psi_store(coefficients + 2 * stride + i, 3 * change - 2 * first - last);
        psi_store(coefficients + 3 * stride + i, first + last - 2 * change);
    }
    integrator->trial_interpolant.terms = 4;
    return PS_OK;
}

static void accept(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    psi_history_t *history = &integrator->history;
    double stages = most_stages(integrator->problem);
    psi_predictive_control.accept(integrator, attempt);
    history->step = psi_min(history->step, stability * (stages * stages - 1) / history->radius);
    history->steps_with_radius++;
}

static void reject(psi_integrator_t *integrator, const psi_attempt_t *attempt, ps_status_t cause)
{
    psi_predictive_control.reject(integrator, attempt, cause);
}

static const psi_step_control_t control = {accept, reject};

const psi_stepper_t PSI_KERNEL_TABLE(psi_rkc) = {.name = "RKC",
                                                 .order = 2,
                                                 .needs_derivative = true,
                                                 .needs_control = true,
                                                 .vectors = 1,
                                                 .attempt = attempt_step,
                                                 .interpolate = interpolate,
                                                 .control = &control};
