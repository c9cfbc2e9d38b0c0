/* The vector arithmetic that the steppers share.  `stride` is a constant for the smallest systems,
 * and so are the weights, so that a stage becomes straight code without its zero terms. */
#ifndef PSI_ODE_METHODS_STEP_KERNELS_H
#define PSI_ODE_METHODS_STEP_KERNELS_H

#include "core/minmax.h"
#include "ode/equations.h"
#include "ode/implicit/linear_system.h"
#include "ode/methods/step_size.h"
#include "simd/short_vector.h"

/* Call an inlined function whose last argument is the stride. */
#define PSI_WITH_STRIDE(function, integrator, ...)        \
    ((integrator)->stride == PSI_PADDING                  \
         ? function(integrator, __VA_ARGS__, PSI_PADDING) \
         : function(integrator, __VA_ARGS__, (integrator)->stride))

#define PSI_FOR_VECTORS(i, stride) for (size_t i = 0; (i) < (stride); (i) += PSI_DOUBLE_LANES)

/* The time of a stage, which is exactly the end where it should be. */
PSI_INLINE double psi_stage_time(const psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                 double fraction)
{
    return fraction == 1 ? attempt->end : integrator->time + fraction * attempt->step;
}

/* Part of a value of f.  In a long vector the callback's stores have had time to settle. */
PSI_INLINE psi_doubles_t psi_load_value(const double *source, size_t stride)
{
    return __builtin_constant_p(stride) ? psi_load_fresh(source) : psi_load(source);
}

/* sum + the first `count` of these vectors, weighted. */
PSI_INLINE psi_doubles_t psi_add_weighted(psi_doubles_t sum, const double *weights, size_t count,
                                          const double *vectors, size_t stride)
{
    PSI_UNROLL
    for (size_t j = 0; j < count; j++)
        if (weights[j] != 0)
            sum = psi_add_scaled(sum, weights[j], psi_load(vectors + j * stride));
    return sum;
}

/* The reciprocals of the tolerances over a step.  They are NaN where its end is not finite. */
PSI_INLINE psi_doubles_t psi_error_weights(const psi_integrator_t *integrator, size_t i,
                                           psi_doubles_t end)
{
    psi_doubles_t size =
        psi_larger(psi_absolute(psi_load(integrator->state + i)), psi_absolute(end));
    psi_doubles_t allowed = psi_add_product(psi_load(integrator->absolute + i),
                                            psi_load(integrator->relative + i), size);
    return (1 + 0 * end) / allowed;
}

PSI_INLINE psi_doubles_t psi_add_square(psi_doubles_t sum, psi_doubles_t value)
{
    return psi_add_product(sum, value, value);
}

PSI_INLINE double psi_mean(const psi_integrator_t *integrator, psi_doubles_t sum)
{
    return psi_total(sum) * (1.0 / (int64_t)integrator->problem->size);
}

/* The squared norm of an error of the trial step. */
PSI_INLINE double psi_error_norm(const psi_integrator_t *integrator, const double *error,
                                 size_t stride)
{
    psi_doubles_t sum = {0};
    PSI_FOR_VECTORS (i, stride)
        sum = psi_add_square(sum,
                             psi_load(error + i) *
                                 psi_error_weights(integrator, i, psi_load(integrator->trial + i)));
    return psi_mean(integrator, sum);
}

PSI_INLINE ps_status_t psi_require_finite(const double *vector, size_t stride)
{
    psi_doubles_t sum = {0};
    PSI_FOR_VECTORS (i, stride)
        sum += 0 * psi_load_value(vector + i, stride);
    return psi_total(sum) == 0 ? PS_OK : PS_EOVERFLOW;
}

/* The next step starts with this value, and could not shrink its way out of a bad one. */
PSI_INLINE ps_status_t psi_evaluate_end(psi_integrator_t *integrator, psi_function_t function,
                                        psi_attempt_t *attempt, size_t stride)
{
    PSI_TRY(psi_evaluate(integrator, function, attempt->end, integrator->trial,
                         integrator->trial_derivative));
    attempt->has_derivative = true;
    return psi_require_finite(integrator->trial_derivative, stride);
}

/* result = f + factor M x. */
PSI_INLINE void psi_add_mass_term(const psi_integrator_t *integrator, const double *f,
                                  double factor, const double *x, double *result, size_t stride)
{
    const psi_problem_t *problem = integrator->problem;
    double direct = problem->mass.values ? 0 : factor;
    PSI_FOR_VECTORS (i, stride)
        psi_store(result + i,
                  psi_add_scaled(psi_load_value(f + i, stride), direct, psi_load(x + i)));
    if (problem->mass.values)
        psi_add_mass_product(problem, factor, x, result);
}

/* The squared error of the trial interpolant u at x, as (s M - J)^-1 (f(u) - M u') with the real
 * factors of the step.  In stiff and algebraic components that is the error itself, which the
 * estimate at the end of the step cannot see.  `vectors` is room for three. */
PSI_INLINE ps_status_t psi_interior_error(psi_integrator_t *integrator,
                                          const psi_attempt_t *attempt, double x, size_t terms,
                                          double *vectors, double *error, size_t stride)
{
    double *value = vectors, *slope = vectors + stride, *f = vectors + 2 * stride;
    const double *coefficients = integrator->trial_interpolant.coefficients;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t change = {0}, rate = {0};
        double power = 1;
        PSI_UNROLL
        for (size_t k = 1; k < terms; k++) {
            psi_doubles_t coefficient = psi_load(coefficients + k * stride + i);
            rate = psi_add_scaled(rate, k * power, coefficient);
            power *= x;
            change = psi_add_scaled(change, power, coefficient);
        }
        psi_store(value + i, psi_load(coefficients + i) + change);
        psi_store(slope + i, rate);
    }
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, psi_stage_time(integrator, attempt, x), value,
                         f));
    psi_add_mass_term(integrator, f, -1 / attempt->step, slope, value, stride);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){value, NULL}));
    *error = psi_error_norm(integrator, value, stride);
    return PS_OK;
}

#endif
