/* Explicit Runge-Kutta methods in lanes, as in methods/explicit.c.  `work` holds the slopes. */
#include "ode/ensemble/lane_kernels.h"
#include "ode/methods/explicit_tableaux.h"

/* Beyond this |step| times rate, DOP853's interpolant is much worse than its steps. */
static const double interpolant_boundary = 3;

PSI_INLINE void evaluate_stage(psi_lanes_t *lanes, const tableau_t *tableau, size_t stage,
                               psi_lane_row_t *argument)
{
    size_t n = lanes->problem->size;
    psi_lane_row_t *slopes = lanes->work, *state = lanes->state;
    for (size_t i = 0; i < n; i++) {
        PSI_FOR_LANES (k)
            psi_store(argument[i] + k,
                      psi_add_product(psi_load(state[i] + k), psi_load(lanes->step + k),
                                      psi_combine(tableau->a[stage], stage, slopes[i] + k, n)));
    }
    psi_evaluate_stage(lanes, tableau->c[stage], argument, slopes + stage * n);
}

PSI_INLINE void estimate(psi_lanes_t *lanes, const tableau_t *tableau)
{
    size_t n = lanes->problem->size, last = tableau->stages - 1;
    psi_lane_row_t *slopes = lanes->work;
    PSI_FOR_LANES (k) {
        psi_doubles_t errors[2] = {0}, rise = {0}, run = {0}, growth = {0}, change = {0},
                      step = psi_load(lanes->step + k);
        for (size_t i = 0; i < n; i++) {
            psi_doubles_t slope = psi_load(slopes[(last + 1) * n + i] + k);
            psi_store(lanes->trial_derivative[i] + k, slope);
            psi_doubles_t weights = psi_lane_weights(lanes, i, k), scale = step * weights;
            PSI_UNROLL
            for (size_t row = 0; row < tableau->estimates; row++) {
                psi_doubles_t error =
                    scale * psi_combine(tableau->error[row], last + 2, slopes[i] + k, n);
                errors[row] = psi_add_product(errors[row], error, error);
            }
            psi_doubles_t effect = scale * (slope - psi_load(slopes[last * n + i] + k));
            rise = psi_add_product(rise, effect, effect);
            psi_doubles_t gap =
                weights * (psi_load(lanes->trial[i] + k) - psi_load(lanes->argument[i] + k));
            run = psi_add_product(run, gap, gap);
            growth = psi_add_product(growth, gap, effect);
            gap = weights * (psi_load(lanes->trial[i] + k) - psi_load(lanes->state[i] + k));
            change = psi_add_product(change, gap, gap);
        }
        if (tableau->estimates > 1)
            errors[0] *= errors[0] / (errors[0] + 0.01 * errors[1] + DBL_MIN);
        psi_store(lanes->error + k, errors[0] * (1.0 / (double)n));
        psi_store(lanes->change + k, change * (1.0 / (double)n));
        psi_store(lanes->stiffness + k, psi_masked(rise / run, (psi_mask_t)(run > 0)));
        psi_reject_lanes(lanes, k,
                         psi_mode_grows(rise, run, growth) &
                             (psi_mask_t)(growth > lanes->method->stability_boundary * run));
    }
}

PSI_INLINE void attempt(psi_lanes_t *lanes, const tableau_t *tableau)
{
    for (size_t i = 0; i < lanes->problem->size; i++) {
        PSI_FOR_LANES (k)
            psi_store(lanes->work[i] + k, psi_load(lanes->derivative[i] + k));
    }
    PSI_UNROLL
    for (size_t stage = 1; stage < tableau->stages; stage++)
        evaluate_stage(lanes, tableau, stage, lanes->argument);
    evaluate_stage(lanes, tableau, tableau->stages, lanes->trial);
    estimate(lanes, tableau);
}

PSI_INLINE void interpolate(psi_lanes_t *lanes, const tableau_t *tableau)
{
    size_t n = lanes->problem->size;
    PSI_UNROLL
    for (size_t stage = tableau->stages + 1; stage < tableau->slopes; stage++)
        evaluate_stage(lanes, tableau, stage, lanes->argument);
    PSI_FOR_LANES (k) {
        psi_doubles_t step = psi_load(lanes->step + k), total = {0};
        for (size_t i = 0; i < n; i++) {
            psi_doubles_t first = psi_load(lanes->work[i] + k), sums[PSI_TERMS - 2] = {0};
            for (size_t j = 1; j < tableau->slopes; j++) {
                psi_doubles_t difference = psi_load(lanes->work[j * n + i] + k) - first;
                for (size_t row = 0; row + 2 < tableau->terms; row++)
                    sums[row] = psi_add_scaled(sums[row], tableau->dense[row][j], difference);
            }
            psi_store(lanes->coefficients[i] + k, step * first);
            for (size_t row = 0; row + 2 < tableau->terms; row++)
                psi_store(lanes->coefficients[(row + 1) * n + i] + k, step * sums[row]);
            total += 0 * sums[0];
        }
        psi_mask_t is_poor =
            (psi_mask_t)(total != 0) | (psi_mask_t)(psi_load(lanes->stiffness + k) >
                                                    interpolant_boundary * interpolant_boundary);
        psi_reject_lanes(lanes, k, is_poor & psi_load_mask(lanes->interpolates + k));
    }
}

#define DEFINE_METHOD(method, term_count, order, boundary)          \
    static void attempt_##method(psi_lanes_t *lanes)                \
    {                                                               \
        attempt(lanes, &(method));                                  \
    }                                                               \
    static void interpolate_##method(psi_lanes_t *lanes)            \
    {                                                               \
        interpolate(lanes, &(method));                              \
    }                                                               \
    const psi_lane_method_t PSI_KERNEL_TABLE(psi_lane_##method) = { \
        .vectors = MAX_SLOPES,                                      \
        .terms = (term_count),                                      \
        .error_order = (order),                                     \
        .safety = 0.8,                                              \
        .stability_boundary = (boundary),                           \
        .attempt = attempt_##method,                                \
        .interpolate = interpolate_##method}

DEFINE_METHOD(tsit5, 4, 5, 3.5);
DEFINE_METHOD(dop853, 7, 8, 6.3);
