/* Explicit Runge-Kutta methods.  `work` holds the slopes, then a stage's argument. */
#include "ode/methods/explicit_tableaux.h"
#include "ode/methods/step_kernels.h"

typedef double pair_t __attribute__((vector_size(16), aligned(8), may_alias));

/* target = partial + factor slope, two lanes at a time.  In a small mechanical system the positions
 * then need not wait for the newest forces, and successive evaluations overlap. */
PSI_INLINE void add_in_pairs(double *target, psi_doubles_t partial, double factor,
                             const volatile double *slope)
{
    PSI_UNROLL
    for (size_t lane = 0; lane < PSI_DOUBLE_LANES; lane += 2)
        *(volatile pair_t *)(target + lane) =
            (pair_t){psi_add_scalar_product(partial[lane], factor, slope[lane]),
                     psi_add_scalar_product(partial[lane + 1], factor, slope[lane + 1])};
}

/* The newest slope is added last, so that only one multiply-add waits for it. */
PSI_INLINE void form_stage(const psi_integrator_t *integrator, const tableau_t *tableau,
                           size_t stage, double step, double *argument, size_t stride)
{
    const double *slopes = integrator->work, *state = integrator->state;
    const double *weights = tableau->a[stage], *newest = slopes + (stage - 1) * stride;
    double factor = step * weights[stage - 1];
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t older =
            psi_add_weighted(psi_broadcast(0), weights, stage - 1, slopes + i, stride);
        psi_doubles_t partial = psi_add_scaled(psi_load(state + i), step, older);
        if (__builtin_constant_p(stride))
            add_in_pairs(argument + i, partial, factor, newest + i);
        else
            psi_store(argument + i, psi_add_scaled(partial, factor, psi_load(newest + i)));
    }
}

PSI_INLINE ps_status_t evaluate_stages(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                       const tableau_t *tableau, size_t first, size_t end,
                                       size_t stride)
{
    double *slopes = integrator->work, *argument = slopes + MAX_SLOPES * stride;
    double step = attempt->step;
    PSI_UNROLL
    for (size_t stage = first; stage < end; stage++) {
        form_stage(integrator, tableau, stage, step, argument, stride);
        PSI_TRY(psi_evaluate(integrator, integrator->slope,
                             psi_stage_time(integrator, attempt, tableau->c[stage]), argument,
                             slopes + stage * stride));
    }
    return PS_OK;
}

PSI_INLINE void copy_vector(double *target, const double *source, size_t stride)
{
    PSI_FOR_VECTORS (i, stride)
        psi_store(target + i, psi_load_value(source + i, stride));
}

/* Far beyond its limit of stability, a step says nothing of a growing mode, and while that is below
 * the tolerance the error estimate does not object.  `exponent` is the step times the mode's rate,
 * as a Rayleigh quotient. */
static void check_growth(psi_attempt_t *attempt, double exponent, double boundary)
{
    if (exponent > boundary && exponent * exponent > 0.8 * attempt->stiffness)
        psi_reject_attempt(attempt, psi_max(0.5 * boundary / exponent, 0.2));
}

/* A second estimate, of lower order, tempers the first as in Hairer's DOP853.  That would hide an
 * unstable component behind the others, so one whose estimates are alike and whose rate is beyond
 * the limit of stability counts in full.  The last stage and the solution are both at the end of
 * the step, so their slopes give the rates. */
PSI_INLINE void estimate(const psi_integrator_t *integrator, psi_attempt_t *attempt,
                         const tableau_t *tableau, size_t stride)
{
    const double *slopes = integrator->work, *argument = slopes + MAX_SLOPES * stride;
    double boundary = psi_current_stepper(integrator)->stability_boundary;
    size_t last = tableau->stages - 1;
    psi_doubles_t errors[2] = {0}, unstable = {0}, rise = {0}, run = {0}, growth = {0};
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t end = psi_load(integrator->trial + i), own[2] = {0};
        psi_doubles_t weights = psi_error_weights(integrator, i, end);
        for (size_t row = 0; row < tableau->estimates; row++) {
            own[row] = attempt->step * weights *
                       psi_add_weighted(psi_broadcast(0), tableau->error[row], last + 2, slopes + i,
                                        stride);
            errors[row] = psi_add_square(errors[row], own[row]);
        }
        psi_doubles_t gap = weights * (end - psi_load(argument + i));
        psi_doubles_t slope_gap =
            attempt->step * weights *
            (psi_load(slopes + (last + 1) * stride + i) - psi_load(slopes + last * stride + i));
        rise = psi_add_square(rise, slope_gap);
        run = psi_add_square(run, gap);
        growth = psi_add_product(growth, gap, slope_gap);
        psi_mask_t alike = 3 * psi_absolute(own[0]) > psi_absolute(own[1]);
        psi_mask_t fast = psi_absolute(slope_gap) > boundary * psi_absolute(gap);
        unstable = psi_add_square(unstable, psi_masked(own[0], alike & fast));
    }
    double error = psi_mean(integrator, errors[0]);
    if (tableau->estimates > 1 && error > 0) {
        error *= error / (error + 0.01 * psi_mean(integrator, errors[1]));
        error = psi_max(psi_mean(integrator, unstable), error);
    }
    attempt->error = error;
    attempt->error_order = tableau->error_order;
    attempt->safety = 0.8;
    attempt->stiffness = psi_total(run) > 0 ? psi_total(rise) / psi_total(run) : 0;
    if (attempt->stiffness > boundary * boundary && error <= 1)
        check_growth(attempt, psi_total(growth) / psi_total(run), boundary);
}

PSI_INLINE ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                    const tableau_t *tableau, size_t stride)
{
    copy_vector(integrator->work, integrator->derivative, stride);
    PSI_TRY(evaluate_stages(integrator, attempt, tableau, 1, tableau->stages, stride));
    form_stage(integrator, tableau, tableau->stages, attempt->step, integrator->trial, stride);
    if (tableau->estimates == 0 || !attempt->controlled)
        PSI_TRY(psi_require_finite(integrator->trial, stride));
    if (tableau->estimates == 0)
        return PS_OK;
    PSI_TRY(psi_evaluate_end(integrator, integrator->slope, attempt, stride));
    copy_vector(integrator->work + tableau->stages * stride, integrator->trial_derivative, stride);
    if (attempt->controlled)
        estimate(integrator, attempt, tableau, stride);
    return PS_OK;
}

PSI_INLINE ps_status_t interpolate(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                   const tableau_t *tableau, size_t stride)
{
    PSI_TRY(evaluate_stages(integrator, attempt, tableau, tableau->stages + 1, tableau->slopes,
                            stride));
    const double *slopes = integrator->work;
    double *coefficients = integrator->trial_interpolant.coefficients;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t first = psi_load(slopes + i), sums[PSI_TERMS - 2] = {0};
        for (size_t j = 1; j < tableau->slopes; j++) {
            psi_doubles_t difference = psi_load(slopes + j * stride + i) - first;
            for (size_t row = 0; row + 2 < tableau->terms; row++)
                sums[row] = psi_add_scaled(sums[row], tableau->dense[row][j], difference);
        }
        psi_store(coefficients + i, psi_load(integrator->state + i));
        psi_doubles_t higher = {0};
        for (size_t row = tableau->terms - 2; row-- > 0;) {
            psi_store(coefficients + (row + 2) * stride + i, attempt->step * sums[row]);
            higher += attempt->step * sums[row];
        }
        /* This is h k_0, but for the rounding that would keep the polynomial from ending at y1. */
        psi_store(coefficients + stride + i,
                  psi_load(integrator->trial + i) - psi_load(integrator->state + i) - higher);
    }
    integrator->trial_interpolant.terms = tableau->terms;
    return psi_require_finite(coefficients + (tableau->terms - 1) * stride, stride);
}

#define DEFINE_STEPPER(method, title, accuracy, boundary)                                     \
    static ps_status_t attempt_##method(psi_integrator_t *integrator, psi_attempt_t *attempt) \
    {                                                                                         \
        return PSI_WITH_STRIDE(attempt_step, integrator, attempt, &(method));                 \
    }                                                                                         \
    static ps_status_t interpolate_##method(psi_integrator_t *integrator,                     \
                                            const psi_attempt_t *attempt)                     \
    {                                                                                         \
        return interpolate(integrator, attempt, &(method), integrator->stride);               \
    }                                                                                         \
    const psi_stepper_t PSI_KERNEL_TABLE(psi_##method) = {                                    \
        .name = (title),                                                                      \
        .order = (accuracy),                                                                  \
        .control = (boundary) > 0 ? &psi_predictive_control : NULL,                           \
        .needs_derivative = true,                                                             \
        .vectors = MAX_SLOPES + 1,                                                            \
        .stability_boundary = (boundary),                                                     \
        .attempt = attempt_##method,                                                          \
        .interpolate = interpolate_##method}

DEFINE_STEPPER(euler, "explicit Euler", 1, 0);
DEFINE_STEPPER(rk4, "RK4", 4, 0);
DEFINE_STEPPER(tsit5, "Tsit5", 5, 3.5);
DEFINE_STEPPER(dop853, "DOP853", 8, 6.3);
