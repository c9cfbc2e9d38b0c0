/* Radau IIA, after Hairer and Wanner, "Stiff differential equations solved by Radau methods",
 * J. Comput. Appl. Math. 111 (1999).
 *
 * The unknowns z_i = y(t0 + c_i h) - y0 satisfy M A^-1 z / h = f(y0 + z).  With z = T w, where T is
 * the basis of eigenvectors of A^-1, Newton's method splits into one real system and a complex
 * one for each conjugate pair.  `work` holds four sets of s vectors. */
#include "ode/methods/radau_tableaux.h"
#include "ode/methods/step_kernels.h"

enum {
    STAGE_VALUES, /* y0 + z */
    TRANSFORMED,  /* w */
    SLOPES,
    CORRECTIONS,
    SETS
};

/* The estimate has the order of the interpolant, s + 1, and exceeds its error several times; the
 * end of the step is far more accurate still.  So these many tolerances are allowed. */
static const double estimate_allowance = 10;
static const double interior_allowance = 3;

static const double newton_tolerance = 0.03;

/* The first corrections can shrink much faster than later ones would, so no rate below this is
 * relied on. */
static const double least_rate = 0.03;

PSI_INLINE double *set_of(const psi_integrator_t *integrator, const tableau_t *tableau, size_t set,
                          size_t stride)
{
    return integrator->work + set * tableau->stages * stride;
}

PSI_INLINE void transform(const double (*matrix)[MAX_STAGES], size_t stages, const psi_doubles_t *x,
                          psi_doubles_t *result)
{
    PSI_UNROLL
    for (size_t row = 0; row < stages; row++) {
        psi_doubles_t sum = matrix[row][0] * x[0];
        PSI_UNROLL
        for (size_t j = 1; j < stages; j++)
            if (matrix[row][j] != 0)
                sum = psi_add_scaled(sum, matrix[row][j], x[j]);
        result[row] = sum;
    }
}

PSI_INLINE void load_set(psi_doubles_t *vectors, const double *set, size_t stages, size_t stride)
{
    PSI_UNROLL
    for (size_t j = 0; j < stages; j++)
        vectors[j] = psi_load(set + j * stride);
}

PSI_INLINE void store_set(double *set, const psi_doubles_t *vectors, size_t stages, size_t stride)
{
    PSI_UNROLL
    for (size_t j = 0; j < stages; j++)
        psi_store(set + j * stride, vectors[j]);
}

/* Guess z by continuing the last interpolant, or as zero if that is absent or too short. */
PSI_INLINE void predict(const psi_integrator_t *integrator, const psi_attempt_t *attempt,
                        const tableau_t *tableau, size_t stride)
{
    const psi_interpolant_t *last = &integrator->interpolant;
    double ratio = integrator->history.can_extrapolate ? attempt->step / last->step : INFINITY;
    size_t stages = tableau->stages, terms = ratio < 11 ? last->terms : 0;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t z[MAX_STAGES] = {0}, w[MAX_STAGES], at_end = {0};
        for (size_t k = terms; k-- > 1;) {
            psi_doubles_t coefficient = psi_load(last->coefficients + k * stride + i);
            at_end += coefficient;
            PSI_UNROLL
            for (size_t j = 0; j < stages; j++)
                z[j] = psi_add_scaled(at_end, 1 + ratio * tableau->c[j], z[j]);
        }
        PSI_UNROLL
        for (size_t j = 0; j < stages && terms > 0; j++)
            z[j] *= ratio * tableau->c[j];
        transform(tableau->inverse_basis, stages, z, w);
        store_set(set_of(integrator, tableau, TRANSFORMED, stride) + i, w, stages, stride);
        PSI_UNROLL
        for (size_t j = 0; j < stages; j++)
            z[j] += psi_load(integrator->state + i);
        store_set(set_of(integrator, tableau, STAGE_VALUES, stride) + i, z, stages, stride);
    }
}

/* The residual T^-1 f - M Lambda w / h.  With a mass matrix, Lambda w waits among the slopes. */
PSI_INLINE void form_residual(const psi_integrator_t *integrator, const tableau_t *tableau,
                              double rate, size_t stride)
{
    size_t stages = tableau->stages;
    bool has_mass = integrator->problem->mass.values;
    double *slopes = set_of(integrator, tableau, SLOPES, stride);
    double *residual = set_of(integrator, tableau, CORRECTIONS, stride);
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t f[MAX_STAGES], sum[MAX_STAGES], w[MAX_STAGES];
        load_set(f, slopes + i, stages, stride);
        transform(tableau->inverse_basis, stages, f, sum);
        load_set(w, set_of(integrator, tableau, TRANSFORMED, stride) + i, stages, stride);
        PSI_UNROLL
        for (size_t j = 0; j < stages; j++) {
            psi_complex_t eigenvalue = tableau->eigenvalues[(j + 1) / 2];
            psi_doubles_t product = eigenvalue.real * w[j];
            if (j > 0)
                product = j % 2 ? psi_add_scaled(product, -eigenvalue.imaginary, w[j + 1])
                                : psi_add_scaled(product, eigenvalue.imaginary, w[j - 1]);
            if (has_mass)
                psi_store(slopes + j * stride + i, product);
            psi_store(residual + j * stride + i,
                      psi_add_scaled(sum[j], has_mass ? 0 : -rate, product));
        }
    }
    for (size_t j = 0; has_mass && j < stages; j++)
        psi_add_mass_product(integrator->problem, -rate, slopes + j * stride,
                             residual + j * stride);
}

/* Returns the norm of the change in the stage values, rounding apart. */
PSI_INLINE double apply_corrections(const psi_integrator_t *integrator, const tableau_t *tableau,
                                    size_t stride)
{
    size_t stages = tableau->stages;
    double *values = set_of(integrator, tableau, STAGE_VALUES, stride);
    double *transformed = set_of(integrator, tableau, TRANSFORMED, stride);
    const double *corrections = set_of(integrator, tableau, CORRECTIONS, stride);
    psi_doubles_t sum = {0};
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t w[MAX_STAGES], z[MAX_STAGES], start = psi_load(integrator->state + i);
        PSI_UNROLL
        for (size_t j = 0; j < stages; j++)
            w[j] = psi_load(transformed + j * stride + i) + psi_load(corrections + j * stride + i);
        store_set(transformed + i, w, stages, stride);
        transform(tableau->basis, stages, w, z);
        psi_doubles_t weights = psi_error_weights(integrator, i, start + z[stages - 1]);
        PSI_UNROLL
        for (size_t j = 0; j < stages; j++) {
            psi_doubles_t value = start + z[j];
            sum = psi_add_square(sum, weights * (value - psi_load(values + j * stride + i)));
            psi_store(values + j * stride + i, value);
        }
    }
    return sqrt(psi_mean(integrator, sum) / stages);
}

PSI_INLINE ps_status_t iterate(psi_integrator_t *integrator, const psi_attempt_t *attempt,
                               const tableau_t *tableau, double *change, size_t stride)
{
    const double *values = set_of(integrator, tableau, STAGE_VALUES, stride);
    double *slopes = set_of(integrator, tableau, SLOPES, stride);
    double *corrections = set_of(integrator, tableau, CORRECTIONS, stride);
    integrator->counters[PS_ODE_NEWTON_ITERATIONS]++;
    PSI_UNROLL
    for (size_t j = 0; j < tableau->stages; j++)
        PSI_TRY(psi_evaluate(integrator, integrator->rhs,
                             psi_stage_time(integrator, attempt, tableau->c[j]),
                             values + j * stride, slopes + j * stride));
    form_residual(integrator, tableau, 1 / attempt->step, stride);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){corrections, NULL}));
    for (size_t pair = 1; 2 * pair < tableau->stages; pair++) {
        double *real = corrections + (2 * pair - 1) * stride;
        PSI_TRY(psi_solve_system(integrator, pair, (psi_split_complex_t){real, real + stride}));
    }
    *change = apply_corrections(integrator, tableau, stride);
    return isfinite(*change) ? PS_OK : PS_EOVERFLOW;
}

typedef struct {
    int iterations, limit;
    double change, rate;
} newton_t;

typedef enum {
    ITERATING,
    CONVERGED,
    DIVERGED
} verdict_t;

/* The error that remains is about rate / (1 - rate) times the latest change.  The rate is always
 * measured, since an old Jacobian that is too stiff makes every correction look small. */
PSI_INLINE verdict_t judge(const psi_integrator_t *integrator, newton_t *newton, double change,
                           bool controlled)
{
    const psi_problem_t *problem = integrator->problem;
    double previous = newton->change, rounding = 4 * DBL_EPSILON / problem->precision;
    double tolerance = psi_max(newton_tolerance, rounding);
    newton->change = change;
    if (++newton->iterations == 1)
        return change == 0 ? CONVERGED : ITERATING;
    double rate = change / previous;
    if (change <= rounding && change <= 1e-3)
        return CONVERGED;
    newton->rate = newton->iterations == 2 ? rate : sqrt(rate * newton->rate);
    rate = newton->rate;
    if (rate < 1 && psi_max(rate, least_rate) * change <= tolerance * (1 - rate))
        return CONVERGED;
    /* An algebraic equation passes the rounding of its largest term on to its smallest. */
    bool noisy = change <= rounding || (problem->may_be_algebraic && change < 0.3);
    if (rate > 0.7 && noisy && integrator->history.jacobian_time == integrator->time)
        return CONVERGED;
    if (newton->iterations == newton->limit)
        return DIVERGED;
    if (!controlled)
        return ITERATING;
    double reachable = change;
    for (int more = newton->iterations; more <= newton->limit; more++)
        reachable *= rate;
    return rate < 0.99 && reachable <= tolerance * (1 - rate) ? ITERATING : DIVERGED;
}

PSI_INLINE ps_status_t solve_stages(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                    const tableau_t *tableau, size_t stride)
{
    newton_t newton = {.limit = attempt->controlled ? (int)(5 * tableau->stages - 1) / 2 : 50};
    verdict_t verdict = ITERATING;
    while (verdict == ITERATING) {
        double change;
        PSI_TRY(iterate(integrator, attempt, tableau, &change, stride));
        verdict = judge(integrator, &newton, change, attempt->controlled);
    }
    attempt->newton_rate = newton.rate;
    attempt->safety = 0.9 * (2 * newton.limit + 1) / (2 * newton.limit + newton.iterations);
    return verdict == CONVERGED ? PS_OK : PS_ECONVERGE;
}

/* The polynomial through y0 and the stage values, by divided differences, which lose far fewer
 * digits than the inverse of the Vandermonde matrix would. */
PSI_INLINE void finish_step(psi_integrator_t *integrator, const tableau_t *tableau, size_t stride)
{
    size_t stages = tableau->stages;
    PSI_FOR_VECTORS (i, stride) {
        psi_doubles_t w[MAX_STAGES], terms[MAX_STAGES + 1] = {0};
        load_set(w, set_of(integrator, tableau, TRANSFORMED, stride) + i, stages, stride);
        transform(tableau->basis, stages, w, terms + 1);
        psi_store(integrator->trial + i, psi_load(integrator->state + i) + terms[stages]);
        PSI_UNROLL
        for (size_t k = 0; k < stages; k++) {
            PSI_UNROLL
            for (size_t j = stages; j > k; j--)
                terms[j] = (terms[j] - terms[j - 1]) * tableau->inverse_gaps[k][j - k - 1];
        }
        PSI_UNROLL
        for (size_t k = stages - 1; k > 0; k--) {
            PSI_UNROLL
            for (size_t j = k; j < stages; j++)
                terms[j] = psi_add_scaled(terms[j], -tableau->c[k - 1], terms[j + 1]);
        }
        terms[0] = psi_load(integrator->state + i);
        store_set(integrator->trial_interpolant.coefficients + i, terms, stages + 1, stride);
    }
    integrator->trial_interpolant.terms = stages + 1;
}

/* e = (gamma M / h - J)^-1 (f - M u'(t0)), left in the first vector of `work`. */
PSI_INLINE ps_status_t filter_defect(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                     const double *f, size_t stride)
{
    psi_add_mass_term(integrator, f, -1 / attempt->step,
                      integrator->trial_interpolant.coefficients + stride, integrator->work,
                      stride);
    PSI_TRY(psi_solve_system(integrator, 0, (psi_split_complex_t){integrator->work, NULL}));
    attempt->error = psi_error_norm(integrator, integrator->work, stride) /
                     (estimate_allowance * estimate_allowance);
    return PS_OK;
}

/* A stiff component that starts off its slow course inflates the estimate at any length of step.
 * Taking f at y0 + e removes that. */
PSI_INLINE ps_status_t estimate(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                const tableau_t *tableau, size_t stride)
{
    double *work = integrator->work, interior;
    const psi_history_t *history = &integrator->history;
    attempt->error_order = tableau->stages + 1;
    PSI_TRY(filter_defect(integrator, attempt, integrator->derivative, stride));
    if (attempt->error > 1 && (history->rejected || history->ideal_step == 0)) {
        PSI_FOR_VECTORS (i, stride)
            psi_store(work + i, psi_load(work + i) + psi_load(integrator->state + i));
        PSI_TRY(psi_evaluate(integrator, integrator->rhs, integrator->time, work, work + stride));
        PSI_TRY(filter_defect(integrator, attempt, work + stride, stride));
    }
    if (!(attempt->error <= 1))
        return PS_OK;
    PSI_TRY(psi_interior_error(integrator, attempt, tableau->probe, tableau->stages + 1, work,
                               &interior, stride));
    attempt->error = psi_max(attempt->error, interior / (interior_allowance * interior_allowance));
    return psi_evaluate_end(integrator, integrator->rhs, attempt, stride);
}

PSI_INLINE ps_status_t attempt_step(psi_integrator_t *integrator, psi_attempt_t *attempt,
                                    const tableau_t *tableau, size_t stride)
{
    PSI_TRY(psi_update_jacobian(integrator));
    double rate = 1 / attempt->nominal;
    for (size_t k = 0; 2 * k < tableau->stages; k++) {
        psi_complex_t eigenvalue = tableau->eigenvalues[k];
        PSI_TRY(psi_set_up_shift(
            integrator, k, (psi_complex_t){rate * eigenvalue.real, rate * eigenvalue.imaginary}));
    }
    predict(integrator, attempt, tableau, stride);
    PSI_TRY(solve_stages(integrator, attempt, tableau, stride));
    finish_step(integrator, tableau, stride);
    if (!attempt->controlled)
        return PS_OK;
    attempt->keeps_jacobian = attempt->newton_rate <= integrator->system.tolerable_rate;
    return estimate(integrator, attempt, tableau, stride);
}

#define DEFINE_STEPPER(method, title, stages, below, above)                                   \
    static ps_status_t attempt_##method(psi_integrator_t *integrator, psi_attempt_t *attempt) \
    {                                                                                         \
        return PSI_WITH_STRIDE(attempt_step, integrator, attempt, &(method));                 \
    }                                                                                         \
    const psi_stepper_t PSI_KERNEL_TABLE(psi_##method) = {.name = (title),                    \
                                                          .order = 2 * (stages)-1,            \
                                                          .is_implicit = true,                \
                                                          .family = PS_ODE_RADAU,             \
                                                          .lower = (below),                   \
                                                          .higher = (above),                  \
                                                          .control = &psi_predictive_control, \
                                                          .needs_derivative = true,           \
                                                          .vectors = (size_t)SETS * (stages), \
                                                          .solvers = ((stages) + 1) / 2,      \
                                                          .attempt = attempt_##method}

DEFINE_STEPPER(radau5, "Radau5", 3, PS_ODE_AUTOMATIC, PS_ODE_RADAU9);
DEFINE_STEPPER(radau9, "Radau9", 5, PS_ODE_RADAU5, PS_ODE_RADAU13);
DEFINE_STEPPER(radau13, "Radau13", 7, PS_ODE_RADAU9, PS_ODE_AUTOMATIC);
