/* The Taylor method in lanes, for formulas.  The series comes before the step, which is chosen so
 * that its last two terms meet the tolerance.  `work` holds the series' inputs: the state, and the
 * step for which its terms are scaled. */
#include "ode/ensemble/lane_kernels.h"

enum {
    VECTORS = PSI_LANES / PSI_DOUBLE_LANES
};

/* The share of the series' step that is allowed, from the mean squares of its last four terms, in
 * tolerances.  They must also fall off: terms that are tiny but growing announce something that
 * lies ahead, such as a steep potential, which a longer step could pass over. */
PSI_INLINE psi_doubles_t allowed_share(const psi_doubles_t *squares, double order)
{
    psi_doubles_t accurate = psi_smaller(psi_rough_power(squares[2], -0.5 / (order - 1)),
                                         psi_rough_power(squares[3], -0.5 / order));
    psi_doubles_t growth = (squares[2] + squares[3]) / (squares[0] + squares[1] + DBL_MIN);
    psi_doubles_t convergent = 0.5 * psi_rough_power(growth, -0.25);
    return psi_smaller(0.95 * accurate, psi_larger(convergent, psi_broadcast(0.02)));
}

/* The controller's step stays a limit, since it knows of rejections.  `value` has the weights. */
static void choose_steps(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size, order = lanes->method->terms;
    psi_lane_row_t *tail = lanes->coefficients + (order - 4) * n;
    PSI_FOR_LANES (k) {
        psi_doubles_t squares[4] = {0};
        for (size_t i = 0; i < n; i++) {
            psi_doubles_t weights = psi_load(lanes->value[i] + k);
            PSI_UNROLL
            for (size_t j = 0; j < 4; j++) {
                psi_doubles_t term = weights * psi_load(tail[j * n + i] + k);
                squares[j] = psi_add_product(squares[j], term, term);
            }
        }
        psi_doubles_t most = psi_select((psi_mask_t)(psi_load(lanes->rejections + k) > 0),
                                        psi_broadcast(1), psi_broadcast(2));
        psi_doubles_t share = psi_smaller(allowed_share(squares, (double)order), most);
        psi_store_where(psi_load_mask(lanes->active + k), lanes->length + k,
                        share * psi_load(lanes->length + k));
    }
}

static void prepare(psi_lanes_t *lanes)
{
    const psi_problem_t *problem = lanes->problem;
    size_t n = problem->size;
    double scale = 1 / sqrt((double)n);
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k) {
            psi_doubles_t y = psi_load(lanes->state[i] + k);
            psi_store(lanes->work[i] + k, y);
            psi_store(lanes->value[i] + k,
                      scale / psi_add_scaled(psi_broadcast(problem->absolute[i]),
                                             problem->relative[i], psi_absolute(y)));
        }
    }
    PSI_FOR_LANES (k)
        psi_store(lanes->work[n] + k, lanes->direction * psi_load(lanes->length + k));
    psi_run_batch_program(&lanes->batch, &lanes->batch.programs->series, lanes->time, *lanes->work,
                          *lanes->coefficients);
    choose_steps(lanes);
}

PSI_INLINE psi_doubles_t whole_power(psi_doubles_t x, size_t exponent)
{
    psi_doubles_t result = psi_broadcast(1);
    for (; exponent > 0; exponent /= 2, x *= x)
        if (exponent % 2 == 1)
            result *= x;
    return result;
}

/* By Horner's rule: the trial, and in `value` the step times the series' derivative there.
 * `argument` gets the trial less its last term. */
static void sum_series(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size, order = lanes->method->terms;
    psi_doubles_t x[VECTORS], power[VECTORS];
    PSI_FOR_LANES (k) {
        size_t v = k / PSI_DOUBLE_LANES;
        x[v] = psi_load(lanes->step + k) / psi_load(lanes->work[n] + k);
        power[v] = whole_power(x[v], order);
    }
    for (size_t i = 0; i < n; i++) {
        psi_doubles_t sums[VECTORS] = {0}, slopes[VECTORS] = {0};
        for (size_t j = order; j-- > 0;) {
            PSI_FOR_LANES (k) {
                size_t v = k / PSI_DOUBLE_LANES;
                sums[v] =
                    psi_add_product(psi_load(lanes->coefficients[j * n + i] + k), sums[v], x[v]);
                slopes[v] = psi_add_product(sums[v], slopes[v], x[v]);
            }
        }
        PSI_FOR_LANES (k) {
            size_t v = k / PSI_DOUBLE_LANES;
            psi_doubles_t end = psi_add_product(psi_load(lanes->state[i] + k), sums[v], x[v]);
            psi_store(lanes->trial[i] + k, end);
            psi_store(lanes->value[i] + k, slopes[v] * x[v]);
            psi_store(lanes->argument[i] + k,
                      end - power[v] * psi_load(lanes->coefficients[(order - 1) * n + i] + k));
        }
    }
}

/* The error is the defect at the end, which grows as h^order, integrated over the step.  It also
 * shows what no series can, such as the kink of sqrt(y^2).  The last term leans towards the fastest
 * mode, so its effect on f gives the stiffness, unless that mode grows. */
static void attempt(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size;
    psi_lane_row_t *nearby = lanes->work;
    double share = 1 / lanes->method->error_order;
    sum_series(lanes);
    psi_evaluate_stage(lanes, 1, lanes->trial, lanes->trial_derivative);
    psi_evaluate_stage(lanes, 1, lanes->argument, nearby);
    PSI_FOR_LANES (k) {
        psi_doubles_t error = {0}, rise = {0}, run = {0}, growth = {0}, change = {0};
        psi_doubles_t step = psi_load(lanes->step + k);
        for (size_t i = 0; i < n; i++) {
            psi_doubles_t weights = psi_lane_weights(lanes, i, k);
            psi_doubles_t slope = psi_load(lanes->trial_derivative[i] + k);
            psi_doubles_t gap = weights * (step * slope - psi_load(lanes->value[i] + k));
            error = psi_add_product(error, gap, gap);
            psi_doubles_t effect = weights * step * (slope - psi_load(nearby[i] + k));
            rise = psi_add_product(rise, effect, effect);
            gap = weights * (psi_load(lanes->trial[i] + k) - psi_load(lanes->argument[i] + k));
            run = psi_add_product(run, gap, gap);
            growth = psi_add_product(growth, gap, effect);
            gap = weights * (psi_load(lanes->trial[i] + k) - psi_load(lanes->state[i] + k));
            change = psi_add_product(change, gap, gap);
        }
        psi_store(lanes->error + k, error * (share * share / (double)n));
        psi_store(lanes->change + k, change * (1.0 / (double)n));
        psi_mask_t grows = psi_mode_grows(rise, run, growth);
        psi_store(lanes->stiffness + k, psi_masked(rise / run, (psi_mask_t)(run > 0) & ~grows));
    }
}

/* The series is its own interpolant, once it is scaled to the step. */
static void interpolate(psi_lanes_t *lanes)
{
    size_t n = lanes->problem->size;
    PSI_FOR_LANES (k) {
        psi_doubles_t x = psi_load(lanes->step + k) / psi_load(lanes->work[n] + k), power = x;
        for (size_t j = 0; j < lanes->method->terms; j++, power *= x)
            for (size_t row = j * n; row < (j + 1) * n; row++)
                psi_store(lanes->coefficients[row] + k,
                          power * psi_load(lanes->coefficients[row] + k));
    }
}

/* What depends on the order is left to the plan. */
const psi_lane_method_t PSI_KERNEL_TABLE(psi_lane_taylor) = {.vectors = 2,
                                                             .safety = 0.8,
                                                             .prepare = prepare,
                                                             .attempt = attempt,
                                                             .interpolate = interpolate};
