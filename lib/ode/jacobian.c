#include "ode/jacobian.h"

#include "core/memory.h"
#include "ode/equations.h"
#include "ode/groups.h"

#include <math.h>
#include <string.h>

static const double root_epsilon = 0x1p-26;

ps_status_t psi_allocate_jacobian(const psi_problem_t *problem, double **values)
{
    if (problem->pattern.layout == PSI_DENSE && problem->equations > PSI_MAX_DENSE_SIZE)
        return psi_fail(PS_ELIMIT,
                        "a dense Jacobian is needed for %zu equations, and the limit is %d; "
                        "declare it banded or sparse",
                        problem->equations, PSI_MAX_DENSE_SIZE);
    *values = psi_allocate(psi_jacobian_length(problem), sizeof **values);
    return *values ? PS_OK : PS_ENOMEM;
}

ps_status_t psi_call_jacobian(const psi_integrator_t *integrator, double t, const double *y,
                              double *values)
{
    const psi_problem_t *problem = integrator->problem;
    size_t bytes = psi_jacobian_length(problem) * sizeof *values;
    if (problem->constant_jacobian) {
        memcpy(values, problem->constant_jacobian, bytes);
        return PS_OK;
    }
    memset(values, 0, bytes);
    int answer = problem->jacobian
                     ? problem->jacobian(t, y, values, integrator->user)
                     : problem->force_jacobian(t, y, y + problem->equations, values,
                                               values + problem->pattern.entries, integrator->user);
    return psi_callback_status("Jacobian", answer);
}

double psi_rounding_of(const psi_problem_t *problem, const double *values, const double *y,
                       const double *f, size_t i)
{
    psi_row_t row = psi_pattern_row(&problem->pattern, i);
    double terms = fabs(f[psi_first_equation(problem) + i]);
    for (size_t first = 0; first < problem->size; first += problem->equations) {
        for (size_t k = 0; k < row.count; k++)
            terms += fabs(values[row.first + k] * y[first + psi_row_column(&row, k)]);
        values += problem->pattern.entries;
    }
    return DBL_EPSILON * terms;
}

bool psi_find_bad_entry(const psi_problem_t *problem, const double *values, size_t *row,
                        size_t *column)
{
    for (size_t first = 0; first < problem->size; first += problem->equations) {
        for (*row = 0; *row < problem->equations; ++*row) {
            psi_row_t entries = psi_pattern_row(&problem->pattern, *row);
            size_t bad = psi_find_nonfinite(entries.count, values + entries.first);
            if (bad < entries.count) {
                *column = first + psi_row_column(&entries, bad);
                return true;
            }
        }
        values += problem->pattern.entries;
    }
    return false;
}

typedef struct {
    psi_integrator_t *integrator;
    double t;
    const double *y, *f;
    double *moved, *moved_f;
    double least_share; /* of the absolute tolerance, in an increment */
    double typical;     /* the size of the largest component */
    double *rounding;   /* of each equation, once the fine increments have been tried; or NULL */
} differences_t;

/* A small component must be moved by little, or its nonlinear terms are misjudged; yet by enough
 * to show, in units of the tolerances, beside the rounding of the large ones. */
static double fine_increment(const differences_t *differences, size_t j)
{
    double size = root_epsilon * fabs(differences->y[j]);
    double least = differences->least_share * differences->integrator->problem->absolute[j];
    double increment = size > least ? size : least;
    return increment > 0x1p-900 ? increment : root_epsilon * root_epsilon * differences->typical;
}

/* Away from zero, so that a positive quantity stays positive, unless `sense` is -1. */
static void move_group(differences_t *differences, size_t first, size_t group, double sense)
{
    const psi_system_t *system = &differences->integrator->system;
    size_t n = differences->integrator->problem->equations;
    for (size_t j = 0;
         (j = psi_next_in_group(system->group_count, system->groups, n, group, j)) < n; j++) {
        double value = differences->y[first + j];
        double increment = fine_increment(differences, first + j);
        if (differences->rounding)
            increment = fmax(increment, root_epsilon * differences->typical);
        differences->moved[first + j] = value + sense * (value < 0 ? -increment : increment);
    }
}

static ps_status_t evaluate_moved(differences_t *differences, size_t first, size_t group,
                                  double sense)
{
    psi_integrator_t *integrator = differences->integrator;
    size_t size = integrator->problem->size;
    move_group(differences, first, group, sense);
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, differences->t, differences->moved,
                         differences->moved_f));
    return psi_find_nonfinite(size, differences->moved_f) < size ? PS_EOVERFLOW : PS_OK;
}

/* A coarse quotient replaces the fine one only where their gap is within the latter's rounding. */
static void store_quotients(const differences_t *differences, size_t first, size_t group)
{
    const psi_problem_t *problem = differences->integrator->problem;
    const psi_system_t *system = &differences->integrator->system;
    double *values = system->jacobian + (first > 0 ? problem->pattern.entries : 0);
    size_t offset = psi_first_equation(problem);
    for (size_t i = 0; i < problem->equations; i++) {
        psi_row_t row = psi_pattern_row(&problem->pattern, i);
        size_t entry = psi_entry_in_group(system->group_count, system->groups, group, &row);
        if (entry >= row.count)
            continue;
        size_t j = first + psi_row_column(&row, entry);
        double quotient = (differences->moved_f[offset + i] - differences->f[offset + i]) /
                          (differences->moved[j] - differences->y[j]);
        double *value = &values[row.first + entry];
        if (!differences->rounding || fabs(quotient - *value) * fine_increment(differences, j) <=
                                          4 * differences->rounding[i])
            *value = quotient;
    }
}

static ps_status_t difference_all(differences_t *differences)
{
    const psi_integrator_t *integrator = differences->integrator;
    const psi_problem_t *problem = integrator->problem;
    for (size_t first = 0; first < problem->size; first += problem->equations)
        for (size_t group = 0; group < integrator->system.group_count; group++) {
            ps_status_t status = evaluate_moved(differences, first, group, 1);
            if (psi_may_retry(status) && !differences->rounding)
                status = evaluate_moved(differences, first, group, -1);
            if (status == PS_OK)
                store_quotients(differences, first, group);
            else if (!psi_may_retry(status) || !differences->rounding)
                return status;
            move_group(differences, first, group, 0);
        }
    return PS_OK;
}

static double least_share(const psi_problem_t *problem, const double *y)
{
    double most_tolerances = 0;
    for (size_t i = 0; i < problem->size; i++) {
        double tolerances = fabs(y[i]) / (problem->absolute[i] + problem->relative[i] * fabs(y[i]));
        most_tolerances = tolerances > most_tolerances ? tolerances : most_tolerances;
    }
    return 1e-6 + 1e6 * DBL_EPSILON * most_tolerances;
}

/* An algebraic equation may add a tiny component to a large one, and there is no M / h beside its
 * entries to hide their rounding.  So such a system gets a second, coarser pass. */
static ps_status_t difference(psi_integrator_t *integrator, double t, const double *y,
                              const double *f)
{
    const psi_problem_t *problem = integrator->problem;
    double *scratch = integrator->scratch, largest = psi_largest_magnitude(problem->size, y);
    size_t stride = integrator->stride;
    if (!f) {
        PSI_TRY(psi_evaluate(integrator, integrator->rhs, t, y, scratch + 2 * stride));
        f = scratch + 2 * stride;
    }
    differences_t differences = {.integrator = integrator,
                                 .t = t,
                                 .y = y,
                                 .f = f,
                                 .moved = scratch,
                                 .moved_f = scratch + stride,
                                 .least_share = least_share(problem, y),
                                 .typical = largest > 0x1p-800 ? largest : 1};
    memcpy(differences.moved, y, problem->size * sizeof *y);
    PSI_TRY(difference_all(&differences));
    if (!problem->may_be_algebraic)
        return PS_OK;
    differences.rounding = scratch + 3 * stride;
    for (size_t i = 0; i < problem->equations; i++)
        differences.rounding[i] = psi_rounding_of(problem, integrator->system.jacobian, y, f, i);
    return difference_all(&differences);
}

ps_status_t psi_evaluate_jacobian(psi_integrator_t *integrator, double t, const double *y,
                                  const double *f)
{
    psi_system_t *system = &integrator->system;
    integrator->counters[PS_ODE_JACOBIANS]++;
    system->has_jacobian = false;
    for (size_t k = 0; k < PSI_MAX_FACTORS; k++)
        system->shifts[k].real = 0;
    if (psi_has_jacobian(integrator->problem))
        return psi_call_jacobian(integrator, t, y, system->jacobian);
    return difference(integrator, t, y, f);
}
