#include "ode/equations.h"

#include "core/progress.h"
#include "linalg/direct/create.h"

#include <math.h>
#include <string.h>

/* From this size on, a step may take long enough to be worth interrupting. */
enum {
    POLLED_SIZE = 500
};

/* The progress callback may be what failed, in evaluate_rhs(). */
ps_status_t psi_callback_failure(const char *name, int answer)
{
    PSI_TRY(psi_poll());
    return psi_fail(PS_ECALLBACK, "the %s returned %d", name, answer);
}

/* Only a step that starts at zero holds a component there, and it lets go well above zero, so that
 * neither the approach nor the stay meets a jump in f. */
static void hold_at_zero(const psi_integrator_t *integrator, const double *y, double *f)
{
    const psi_problem_t *problem = integrator->problem;
    for (size_t k = 0; k < problem->nonnegative_count; k++) {
        size_t i = problem->nonnegative[k];
        if (integrator->state[i] == 0 && f[i] < 0 && y[i] <= 100 * problem->absolute[i])
            f[i] = 0;
    }
}

static int evaluate_rhs(double t, const double *y, double *result, void *context)
{
    const psi_integrator_t *integrator = context;
    const psi_problem_t *problem = integrator->problem;
    size_t n = problem->equations;
    if (problem->size >= POLLED_SIZE && psi_poll() != PS_OK)
        return -1;
    t = psi_callback_time(integrator, t);
    int answer = problem->force ? problem->force(t, y, y + n, result + n, integrator->user)
                                : problem->rhs(t, y, result, integrator->user);
    if (problem->force)
        memcpy(result, y + n, n * sizeof *y);
    if (!problem->mass.values)
        hold_at_zero(integrator, y, result);
    return answer;
}

static ps_status_t divide_by_mass(const psi_integrator_t *integrator, double *x)
{
    const psi_problem_t *problem = integrator->problem;
    size_t n = problem->equations;
    if (!integrator->mass_solver) {
        for (size_t i = 0; i < n; i++)
            x[i] /= problem->mass.values[i];
        return PS_OK;
    }
    double *padded = integrator->scratch;
    memcpy(padded, x, n * sizeof *x);
    memset(padded + n, 0, (psi_padded(n) - n) * sizeof *x);
    PSI_TRY(psi_solve(integrator->mass_solver, (psi_split_complex_t){padded, NULL}));
    memcpy(x, padded, n * sizeof *x);
    return PS_OK;
}

static int evaluate_slope(double t, const double *y, double *result, void *context)
{
    const psi_integrator_t *integrator = context;
    int answer = evaluate_rhs(t, y, result, context);
    if (answer != 0)
        return answer;
    return divide_by_mass(integrator, result + psi_first_equation(integrator->problem)) != PS_OK;
}

void psi_bind_equations(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    integrator->rhs = problem->force || problem->nonnegative_count > 0 ||
                              problem->break_count > 0 || problem->size >= POLLED_SIZE
                          ? (psi_function_t){evaluate_rhs, integrator}
                          : (psi_function_t){problem->rhs, integrator->user};
    integrator->slope =
        problem->mass.values ? (psi_function_t){evaluate_slope, integrator} : integrator->rhs;
}

static psi_layout_t mass_layout(const psi_pattern_t *pattern)
{
    size_t width = pattern->lower + 1 + pattern->upper;
    if (pattern->size <= PSI_LARGEST_INVERSE ||
        pattern->entries > pattern->size * (pattern->size / 4))
        return PSI_DENSE;
    bool fills_band = pattern->entries > pattern->size * (width / 4);
    return fills_band || !ps_has_feature("klu") ? PSI_BANDED : PSI_SPARSE;
}

/* Rounding seldom leaves a pivot of exactly zero, but it does leave a huge inverse. */
static bool inverse_is_huge(psi_integrator_t *integrator)
{
    const psi_matrix_t *mass = &integrator->problem->mass;
    size_t n = mass->pattern.size;
    double *probe = integrator->work;
    for (size_t i = 0; i < n; i++)
        probe[i] = psi_row_norm(&mass->pattern, mass->values, i) * sqrt(1 + 1 / (i + 1.5));
    return divide_by_mass(integrator, probe) != PS_OK || psi_find_nonfinite(n, probe) < n ||
           psi_largest_magnitude(n, probe) > 1e13;
}

ps_status_t psi_factorize_mass(psi_integrator_t *integrator)
{
    const psi_problem_t *problem = integrator->problem;
    if (!problem->may_be_algebraic)
        return PS_OK;
    ps_status_t status = PS_ESINGULAR;
    if (!psi_is_diagonal(&problem->mass.pattern)) {
        psi_pencil_t pencil = {.mass = &problem->mass, .pattern = &problem->mass.pattern};
        PSI_TRY(psi_create_direct_solver(&integrator->mass_solver, mass_layout(pencil.pattern),
                                         &pencil, false));
        status = psi_set_up_solver(integrator->mass_solver, (psi_complex_t){1, 0});
    }
    if (status == PS_ESINGULAR || (status == PS_OK && inverse_is_huge(integrator)))
        return psi_fail(PS_ESINGULAR,
                        "the mass matrix is singular, so the method must be implicit");
    return status;
}

void psi_add_mass_product(const psi_problem_t *problem, double factor, const double *x,
                          double *result)
{
    size_t first = psi_first_equation(problem);
    for (size_t i = 0; i < first; i++)
        result[i] += factor * x[i];
    psi_add_matrix_product(&problem->mass.pattern, problem->mass.values, factor, x + first,
                           result + first);
}

double psi_mass_of(const psi_problem_t *problem, size_t component)
{
    size_t first = psi_first_equation(problem);
    if (component < first || !problem->mass.values)
        return 1;
    return psi_row_norm(&problem->mass.pattern, problem->mass.values, component - first);
}

size_t psi_find_nonfinite(size_t count, const double *values)
{
    size_t i = 0;
    while (i < count && isfinite(values[i]))
        i++;
    return i;
}

double psi_largest_magnitude(size_t count, const double *values)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i]) > largest)
            largest = fabs(values[i]);
    return largest;
}

double psi_weighted_norm(const psi_problem_t *problem, const double *x, const double *first,
                         const double *second)
{
    double sum = 0;
    for (size_t i = 0; i < problem->size; i++) {
        double size = fabs(first[i]) > fabs(second[i]) ? fabs(first[i]) : fabs(second[i]);
        double share = x[i] / (problem->absolute[i] + problem->relative[i] * size);
        sum += share * share;
    }
    return sqrt(sum / problem->size);
}
