/* The backward differentiation formulas of orders 1 to 5, in the form of Shampine and Reichelt,
 * SIAM J. Sci. Comput. 18 (1997).
 *
 * With the differences D_j and g_j = 1 + 1/2 + ... + 1/j, the prediction at order k is
 * y0 + sum D_j.  Its correction d solves s M (d + sum g_j D_j / g_k) = f(y1) with s = g_k / h, and
 * the error is d / (k + 1). */
#include "ode/implicit/cost.h"
#include "ode/implicit/krylov.h"
#include "ode/methods/bdf_history.h"
#include "ode/methods/step_kernels.h"

#include <string.h>

/* The vectors of `work` that follow the differences. */
enum {
    CORRECTION = PSI_BDF_DIFFERENCES,
    HISTORY_TERM, /* sum g_j D_j / g_k */
    WEIGHTS,
    RESIDUAL,
    KRYLOV,
    VECTORS = KRYLOV + PSI_KRYLOV_VECTORS
};

enum {
    MAX_ITERATIONS = 4
};

/* In tolerances. */
static const double newton_tolerance = 0.15, linear_tolerance = 0.05;

static const double harmonic[] = {0, 1, 3.0 / 2, 11.0 / 6, 25.0 / 12, 137.0 / 60};

static double *vector(const psi_integrator_t *integrator, size_t which)
{
    return integrator->work + which * integrator->stride;
}

/* Row m of `result` becomes the sum of the first `order` rows of `rows`, with its weights.  They
 * may be the same rows. */
static void combine(size_t order, double weights[][PSI_BDF_MAX_ORDER], const double *rows,
                    double *result, size_t stride)
{
    PSI_FOR_VECTORS (i, stride)
        for (size_t m = 0; m < order; m++)
            psi_store(result + m * stride + i,
                      psi_add_weighted(psi_broadcast(0), weights[m] + m, order - m,
                                       rows + m * stride + i, stride));
}

/* A change of the step that is only the rounding of the time is ignored. */
static void rescale(psi_integrator_t *integrator, psi_bdf_t *bdf, double step)
{
    double ratio = step / bdf->step, weights[PSI_BDF_MAX_ORDER][PSI_BDF_MAX_ORDER];
    if (fabs(ratio - 1) <= 1e-4 * integrator->problem->precision)
        return;
    psi_bdf_rescaling(bdf->order, ratio, weights);
    combine(bdf->order, weights, integrator->work, integrator->work, integrator->stride);
    bdf->step = step;
    if (fabs(ratio - 1) > 0.01)
        bdf->equal_steps = 0;
}

/* x = (M / h - J)^-1 f is h y' + h^2 y'', and 2 x - (M / h - J)^-1 M x / h leaves the first term.
 */
static ps_status_t solve_for_slope(psi_integrator_t *integrator, double step, double *x)
{
    double *again = vector(integrator, RESIDUAL);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){x, NULL}));
    memset(again, 0, integrator->stride * sizeof *again);
    psi_add_mass_product(integrator->problem, 1 / step, x, again);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){again, NULL}));
    for (size_t i = 0; i < integrator->problem->size; i++)
        x[i] = 2 * x[i] - again[i];
    return PS_OK;
}

/* The first difference is h y'.  One that dwarfs y would leave the Jacobian far behind. */
static ps_status_t start_differences(psi_integrator_t *integrator, psi_bdf_t *bdf, double step)
{
    const psi_problem_t *problem = integrator->problem;
    double *first = psi_difference(integrator, 1);
    memcpy(first, integrator->derivative, integrator->stride * sizeof *first);
    if (problem->may_be_algebraic)
        PSI_TRY(solve_for_slope(integrator, step, first));
    for (size_t i = 0; !problem->may_be_algebraic && i < problem->size; i++)
        first[i] *= step / psi_diagonal_mass(problem, i);
    for (size_t i = 0; i < problem->size; i++)
        if (!(fabs(first[i]) <= DBL_MAX) || (fabs(first[i]) > 100 * fabs(integrator->state[i]) &&
                                             fabs(integrator->state[i]) > problem->absolute[i]))
            return PS_ECONVERGE;
    bdf->step = step;
    return PS_OK;
}

/* Costly factors, and a preconditioner, serve for a range of shifts. */
static ps_status_t set_up(psi_integrator_t *integrator, psi_bdf_t *bdf, double shift)
{
    const psi_problem_t *problem = integrator->problem;
    psi_history_t *history = &integrator->history;
    double range = psi_factors_are_costly(problem) || history->matrix_free ? 0.3 : 1e-6;
    if (!history->reuses_jacobian)
        bdf->jacobian_age = 0;
    if (!history->reuses_jacobian || bdf->step == 0 || !(fabs(bdf->shift / shift - 1) <= range)) {
        bdf->shift = shift;
        bdf->newton_rate = 1;
        history->reuses_jacobian &= !history->matrix_free;
    }
    if (history->matrix_free)
        return psi_update_preconditioner(integrator, bdf->shift);
    PSI_TRY(psi_update_jacobian(integrator));
    return psi_set_up_shift(integrator, 0, (psi_complex_t){bdf->shift, 0});
}

/* The estimate is the error of the step itself, where the other methods' are those of a lower
 * order. So that the errors of all steps add up to as little, each gets only a share of the
 * tolerance. */
static double strictness_of(const psi_problem_t *problem)
{
    double wanted = 3 / sqrt(sqrt(sqrt(problem->precision)));
    return psi_max(psi_min(wanted, problem->precision / (100 * DBL_EPSILON)), 1);
}

static void predict(const psi_integrator_t *integrator, size_t order)
{
    size_t stride = integrator->stride;
    const double *differences = integrator->work;
    double *term = vector(integrator, HISTORY_TERM), *weights = vector(integrator, WEIGHTS);
    double *correction = vector(integrator, CORRECTION), scale = 1 / harmonic[order];
    double strictness = strictness_of(integrator->problem);
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t change = {0}, sum = {0};
        for (size_t j = order; j > 0; j--) {
            psi_doubles_t difference = psi_load(differences + (j - 1) * stride + i);
            change += difference;
            sum = psi_add_scaled(sum, harmonic[j], difference);
        }
        psi_doubles_t value = psi_load(integrator->state + i) + change;
        psi_store(integrator->trial + i, value);
        psi_store(term + i, scale * sum);
        psi_store(correction + i, psi_broadcast(0));
        psi_store(weights + i, strictness * psi_error_weights(integrator, i, value));
    }
}

/* Add this multiple of the solution that is in RESIDUAL, and return the norm of that change. */
static double correct(const psi_integrator_t *integrator, double factor, bool in_tolerances)
{
    double *correction = vector(integrator, CORRECTION), *trial = integrator->trial;
    const double *solution = vector(integrator, RESIDUAL), *weights = vector(integrator, WEIGHTS);
    psi_doubles_t sum = {0};
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t change = factor * psi_load(solution + i), weight = psi_load(weights + i);
        if (in_tolerances)
            change /= weight;
        psi_store(correction + i, psi_load(correction + i) + change);
        psi_store(trial + i, psi_load(trial + i) + change);
        sum = psi_add_square(sum, change * weight);
    }
    return sqrt(psi_mean(integrator, sum));
}

static ps_status_t iterate_directly(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                    double shift, double *change)
{
    const psi_bdf_t *bdf = integrator->method_state;
    double *f = integrator->trial_derivative, *residual = vector(integrator, RESIDUAL);
    double *sum = vector(integrator, KRYLOV);
    size_t stride = integrator->stride;
    integrator->counters[PS_ODE_NEWTON_ITERATIONS]++;
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, attempt->end, integrator->trial, f));
    PSI_FOR_VECTORS (i, stride)
        psi_store(sum + i, psi_load(vector(integrator, HISTORY_TERM) + i) +
                               psi_load(vector(integrator, CORRECTION) + i));
    psi_add_mass_term(integrator, f, -shift, sum, residual, stride);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){residual, NULL}));
    /* With factors of another shift, this is halfway between what slow and stiff modes need. */
    *change = correct(integrator, 2 / (1 + shift / bdf->shift), false);
    return isfinite(*change) ? PS_OK : PS_EOVERFLOW;
}

/* Where solves are costly, the rate of the last step may vouch for one iteration.  It is doubled
 * at each such use, and so is soon measured again. */
static ps_status_t solve_directly(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                  double shift)
{
    psi_bdf_t *bdf = integrator->method_state;
    const psi_problem_t *problem = integrator->problem;
    double change, rounding = 8 * DBL_EPSILON * strictness_of(problem) / problem->precision;
    double rate = psi_max(bdf->newton_rate, fabs(bdf->shift - shift) / fabs(bdf->shift + shift));
    PSI_TRY(iterate_directly(integrator, attempt, shift, &change));
    attempt->keeps_jacobian = true;
    bdf->newton_rate = psi_min(2 * bdf->newton_rate, 1);
    if (change == 0 || (psi_factors_are_costly(problem) && rate < 0.5 &&
                        rate * change <= newton_tolerance * (1 - rate)))
        return PS_OK;
    for (int iteration = 1; iteration < MAX_ITERATIONS; iteration++) {
        double previous = change;
        PSI_TRY(iterate_directly(integrator, attempt, shift, &change));
        rate = change / previous;
        bool noisy = change <= rounding || (problem->may_be_algebraic && change < 0.3 &&
                                            integrator->history.jacobian_time == integrator->time);
        bdf->newton_rate = psi_min(psi_max(rate, 0.01), 1);
        attempt->keeps_jacobian = noisy || rate < 0.4;
        if (noisy || (rate < 0.9 && psi_max(rate, 0.03) * change <= newton_tolerance * (1 - rate)))
            return PS_OK;
        if (rate > 0.9)
            break;
    }
    return PS_ECONVERGE;
}

/* f / (s M) less the terms of the formula, in tolerances.  Returns its norm. */
static double form_scaled_residual(const psi_integrator_t *integrator, double shift)
{
    const psi_problem_t *problem = integrator->problem;
    double *residual = vector(integrator, RESIDUAL), scale = 1 / shift;
    const double *f = integrator->trial_derivative, *weights = vector(integrator, WEIGHTS);
    const double *term = vector(integrator, HISTORY_TERM), *d = vector(integrator, CORRECTION);
    for (size_t i = 0; problem->mass.values && i < problem->size; i++)
        residual[i] = f[i] / problem->mass.values[i];
    f = problem->mass.values ? residual : f;
    psi_doubles_t sum = {0};
    size_t stride = integrator->stride;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t value =
            psi_add_scaled(-psi_load(term + i) - psi_load(d + i), scale, psi_load(f + i)) *
            psi_load(weights + i);
        psi_store(residual + i, value);
        sum = psi_add_square(sum, value);
    }
    return sqrt(psi_mean(integrator, sum));
}

/* J is taken afresh at each iterate.  A stiff mode magnifies rounding in the residual, so a small
 * second correction also counts as convergence. */
static ps_status_t solve_without_matrix(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                        double shift)
{
    psi_krylov_system_t system = {integrator,
                                  attempt->end,
                                  shift,
                                  integrator->trial,
                                  integrator->trial_derivative,
                                  vector(integrator, WEIGHTS),
                                  vector(integrator, KRYLOV)};
    attempt->keeps_jacobian = true;
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        PSI_TRY(psi_evaluate(integrator, integrator->rhs, attempt->end, integrator->trial,
                             integrator->trial_derivative));
        double residual = form_scaled_residual(integrator, shift);
        if (!isfinite(residual))
            return PS_EOVERFLOW;
        attempt->has_derivative = iteration > 0 && residual <= 2 * newton_tolerance;
        if (attempt->has_derivative)
            return PS_OK;
        integrator->counters[PS_ODE_NEWTON_ITERATIONS]++;
        PSI_TRY(PSI_KERNEL_TABLE(psi_krylov_kernels)
                    .solve(&system, vector(integrator, RESIDUAL), linear_tolerance));
        if (correct(integrator, 1, true) <= newton_tolerance && iteration > 0)
            return PS_OK;
    }
    return PS_ECONVERGE;
}

static ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    psi_bdf_t *bdf = integrator->method_state;
    size_t order = bdf->order, stride = integrator->stride;
    attempt->error_order = order + 1;
    if (bdf->step != 0)
        rescale(integrator, bdf, attempt->step);
    double shift = harmonic[order] / (bdf->step != 0 ? bdf->step : attempt->step);
    PSI_TRY(set_up(integrator, bdf, shift));
    if (bdf->step == 0)
        PSI_TRY(start_differences(integrator, bdf, attempt->step));
    predict(integrator, order);
    PSI_TRY(integrator->history.matrix_free ? solve_without_matrix(integrator, attempt, shift)
                                            : solve_directly(integrator, attempt, shift));
    double share = strictness_of(integrator->problem) / (order + 1);
    attempt->error =
        share * share * psi_error_norm(integrator, vector(integrator, CORRECTION), stride);
    if (attempt->has_derivative || !(attempt->error <= 1))
        return PS_OK;
    return psi_evaluate_end(integrator, integrator->rhs, attempt, stride);
}

/* The correction is the new difference of order k + 1. */
static void commit(psi_integrator_t *integrator)
{
    psi_bdf_t *bdf = integrator->method_state;
    size_t order = bdf->order, stride = integrator->stride;
    double *differences = integrator->work, *highest = psi_difference(integrator, order + 1);
    const double *correction = vector(integrator, CORRECTION);
    const double *weights = vector(integrator, WEIGHTS);
    psi_doubles_t lower = {0}, higher = {0};
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t sum = psi_load(correction + i), weight = psi_load(weights + i);
        higher = psi_add_square(higher, weight * (sum - psi_load(highest + i)));
        lower = psi_add_square(lower, weight * (sum + psi_load(highest - stride + i)));
        psi_store(highest + i, sum);
        for (size_t j = order; j-- > 0;) {
            sum += psi_load(differences + j * stride + i);
            psi_store(differences + j * stride + i, sum);
        }
    }
    bdf->lower_error = psi_mean(integrator, lower) / (order * order);
    bdf->higher_error = psi_mean(integrator, higher) / ((order + 2) * (order + 2));
    bdf->equal_steps++;
}

static ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt)
{
    (void)attempt;
    size_t order = ((psi_bdf_t *)integrator->method_state)->order, stride = integrator->stride;
    double *coefficients = integrator->trial_interpolant.coefficients,
           *rows = coefficients + stride;
    double weights[PSI_BDF_MAX_ORDER][PSI_BDF_MAX_ORDER];
    memcpy(coefficients, integrator->state, stride * sizeof(double));
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t sum = psi_load(vector(integrator, CORRECTION) + i);
        for (size_t j = order; j-- > 0;) {
            sum += psi_load(integrator->work + j * stride + i);
            psi_store(rows + j * stride + i, sum);
        }
    }
    psi_bdf_powers(order, weights);
    combine(order, weights, rows, rows, stride);
    integrator->trial_interpolant.terms = order + 1;
    return PS_OK;
}

const psi_stepper_t PSI_KERNEL_TABLE(psi_bdf) = {.name = "BDF",
                                                 .order = PSI_BDF_MAX_ORDER,
                                                 .is_implicit = true,
                                                 .needs_derivative = true,
                                                 .needs_control = true,
                                                 .vectors = VECTORS,
                                                 .state_size = sizeof(psi_bdf_t),
                                                 .solvers = 1,
                                                 .attempt = attempt_step,
                                                 .interpolate = interpolate,
                                                 .control = &psi_bdf_control,
                                                 .reset = psi_reset_bdf,
                                                 .commit = commit,
                                                 .save = psi_save_bdf,
                                                 .restore = psi_restore_bdf};
