/* Rosenbrock methods: one Jacobian and one factorisation a step, and no iteration. */
#include "ode/methods/rosenbrock_tableaux.h"
#include "ode/methods/step_kernels.h"

#include <string.h>

enum {
    LARGEST_TINY = 2 * PSI_PADDING
};

/* The vectors of `work` that follow the increments k. */
enum {
    TIME_DERIVATIVE = MAX_STAGES,
    ARGUMENT,
    COUPLING,
    VALUE,
    VECTORS
};

/* Where in the step the interpolant is checked.  Near the middle its error peaks, and so has no
 * slope to show in the defect of a component that is not stiff. */
static const double probe = 0.8;

PSI_INLINE ps_status_t call_time_derivative(psi_integrator_t *integrator, double *result,
                                            size_t stride)
{
    const psi_problem_t *problem = integrator->problem;
    memset(result, 0, stride * sizeof *result);
    if (problem->autonomous)
        return PS_OK;
    int answer =
        problem->time_derivative(psi_callback_time(integrator, integrator->time), integrator->state,
                                 result + psi_first_equation(problem), integrator->user);
    return psi_callback_status("time derivative", answer);
}

/* The difference balances truncation over one step against the rounding of t, and stays inside
 * the step. */
PSI_INLINE ps_status_t find_time_derivative(psi_integrator_t *integrator,
                                            const psi_attempt_t *attempt, size_t stride)
{
    const psi_problem_t *problem = integrator->problem;
    double *result = integrator->work + TIME_DERIVATIVE * stride;
    if (problem->autonomous || problem->time_derivative)
        return call_time_derivative(integrator, result, stride);
    double time = integrator->time;
    double fraction = 0x1p-24 * sqrt(1 + fabs(time / attempt->step));
    double later = fraction < 1 ? time + fraction * attempt->step : attempt->end;
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, later, integrator->state, result));
    double scale = later != time ? 1 / (later - time) : 0;
    PSI_FOR_VECTORS (i, stride)
        psi_store(result + i, scale * (psi_load_value(result + i, stride) -
                                       psi_load(integrator->derivative + i)));
    return PS_OK;
}

/* Fill ARGUMENT, and the stage's increment with the terms of its equation other than f.  The newest
 * increment is added last, so that only one multiply-add waits for it. */
PSI_INLINE void form_stage(const psi_integrator_t *integrator, const tableau_t *tableau,
                           size_t stage, double step, bool has_mass, size_t stride)
{
    double *work = integrator->work, rate = 1 / step;
    const double *state = integrator->state;
    size_t older = stage > 0 ? stage - 1 : 0;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t change =
            psi_add_weighted(psi_broadcast(0), tableau->a[stage], older, work + i, stride);
        psi_doubles_t coupling =
            psi_add_weighted(psi_broadcast(0), tableau->g[stage], stage, work + i, stride);
        psi_doubles_t terms = {0};
        if (stage > 0)
            psi_store(work + ARGUMENT * stride + i,
                      psi_add_scaled(psi_load(state + i) + change, tableau->a[stage][older],
                                     psi_load(work + older * stride + i)));
        if (tableau->d[stage] != 0)
            terms = step * tableau->d[stage] * psi_load(work + TIME_DERIVATIVE * stride + i);
        if (has_mass)
            psi_store(work + COUPLING * stride + i, coupling);
        else
            terms = psi_add_scaled(terms, rate, coupling);
        psi_store(work + stage * stride + i, terms);
    }
    if (has_mass)
        psi_add_mass_product(integrator->problem, rate, work + COUPLING * stride,
                             work + stage * stride);
}

/* x = inverse (x + f), in two interleaved sums.  It is the inner loop of a small stiff problem. */
PSI_INLINE void apply_inverse(const double *inverse, const volatile double *f, double *x,
                              size_t stride)
{
    psi_doubles_t sums[2][LARGEST_TINY / PSI_DOUBLE_LANES] = {0};
    PSI_UNROLL
    for (size_t j = 0; j < stride; j++) {
        psi_doubles_t factor = psi_broadcast(f[j]) + psi_broadcast(x[j]);
        PSI_FOR_VECTORS (i, stride) {
            psi_doubles_t *sum = &sums[j % 2][i / PSI_DOUBLE_LANES],
                          column = psi_load(inverse + j * stride + i);
            *sum = psi_add_product(*sum, factor, column);
        }
    }
    PSI_FOR_VECTORS (i, stride)
        psi_store(x + i, sums[0][i / PSI_DOUBLE_LANES] + sums[1][i / PSI_DOUBLE_LANES]);
}

/* `tiny` says that the stride is a constant, M is the identity, and the factors are the inverse. */
PSI_INLINE ps_status_t solve_stages(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                                    const tableau_t *tableau, bool tiny, size_t stride)
{
    double *work = integrator->work, step = attempt->step;
    const double *inverse = integrator->system.solvers[0]->inverse;
    bool has_mass = !tiny && integrator->problem->mass.values;
    PSI_UNROLL
    for (size_t stage = 0; stage < tableau->stages; stage++) {
        double *increment = work + stage * stride;
        double *f = stage == 0 ? integrator->derivative : work + VALUE * stride;
        form_stage(integrator, tableau, stage, step, has_mass, stride);
        if (stage > 0)
            PSI_TRY(psi_evaluate(integrator, integrator->rhs,
                                 psi_stage_time(integrator, attempt, tableau->c[stage]),
                                 work + ARGUMENT * stride, f));
        if (tiny) {
            apply_inverse(inverse, f, increment, stride);
            continue;
        }
        PSI_FOR_VECTORS (i, stride)
            psi_store(increment + i, psi_load(increment + i) + psi_load(f + i));
        PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){increment, NULL}));
    }
    return PS_OK;
}

/* Fill the trial state and its interpolant. */
PSI_INLINE void finish_step(psi_integrator_t *integrator, const tableau_t *tableau, size_t stride)
{
    const double *work = integrator->work;
    double *coefficients = integrator->trial_interpolant.coefficients;
    size_t last = tableau->stages - 1;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t start = psi_load(integrator->state + i);
        psi_doubles_t change = psi_add_weighted(psi_load(work + last * stride + i),
                                                tableau->a[last], last, work + i, stride);
        psi_store(integrator->trial + i, start + change);
        psi_store(coefficients + i, start);
        psi_doubles_t carried = change;
        PSI_UNROLL
        for (size_t row = 0; row < DENSE_ROWS; row++) {
            psi_doubles_t sum = psi_add_weighted(psi_broadcast(0), tableau->dense[row],
                                                 tableau->stages, work + i, stride);
            psi_store(coefficients + (row + 1) * stride + i, sum + carried);
            carried = -sum;
        }
        psi_store(coefficients + (DENSE_ROWS + 1) * stride + i, carried);
    }
    integrator->trial_interpolant.terms = DENSE_ROWS + 2;
}

PSI_INLINE ps_status_t take_stages(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                   const tableau_t *tableau, bool tiny, size_t stride)
{
    PSI_TRY(find_time_derivative(integrator, attempt, stride));
    PSI_TRY(solve_stages(integrator, attempt, tableau, tiny, stride));
    finish_step(integrator, tableau, stride);
    if (!attempt->controlled)
        return psi_require_finite(integrator->trial, stride);

    double *work = integrator->work, interior;
    attempt->error_order = tableau->error_order;
    attempt->safety = 0.85;
    attempt->error = psi_error_norm(integrator, work + (tableau->stages - 1) * stride, stride);
    if (!(attempt->error <= 1))
        return PS_OK;
    PSI_TRY(psi_interior_error(integrator, attempt, probe, DENSE_ROWS + 2, work + ARGUMENT * stride,
                               &interior, stride));
    attempt->error = psi_max(attempt->error, interior);
    return psi_evaluate_end(integrator, integrator->rhs, attempt, stride);
}

PSI_INLINE ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                    const tableau_t *tableau)
{
    const psi_problem_t *problem = integrator->problem;
    PSI_TRY(psi_update_jacobian(integrator));
    PSI_TRY(
        psi_set_up_shift(integrator, 0, (psi_complex_t){1 / (tableau->gamma * attempt->step), 0}));
    bool plain = integrator->system.solvers[0]->inverse && !problem->force && !problem->mass.values;
    if (plain && integrator->stride == PSI_PADDING)
        return take_stages(integrator, attempt, tableau, true, PSI_PADDING);
    if (plain && integrator->stride == LARGEST_TINY)
        return take_stages(integrator, attempt, tableau, true, LARGEST_TINY);
    return take_stages(integrator, attempt, tableau, false, integrator->stride);
}

static ps_status_t attempt_rodas5p(psi_integrator_t *integrator, psi_attempt_t *attempt)
{
    return attempt_step(integrator, attempt, &rodas5p);
}

const psi_stepper_t PSI_KERNEL_TABLE(psi_rodas5p) = {.name = "Rodas5P",
                                                     .order = 5,
                                                     .is_implicit = true,
                                                     .needs_exact_jacobian = true,
                                                     .control = &psi_predictive_control,
                                                     .needs_derivative = true,
                                                     .vectors = VECTORS,
                                                     .solvers = 1,
                                                     .attempt = attempt_rodas5p};
