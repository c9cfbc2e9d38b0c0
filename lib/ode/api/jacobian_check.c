/* Checking the user's Jacobian.  One-sided differences of second order, at two spacings, give each
 * entry and an estimate of their own error without ever taking a component across zero. */
#include "ode/api/handle.h"

#include "core/memory.h"
#include "ode/equations.h"
#include "ode/implicit/coloring.h"
#include "ode/implicit/finite_differences.h"
#include "ode/implicit/jacobian.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_FULL_CHECK = 2000,
    POINTS = 4 /* at 0, 1, 2 and 4 increments */
};

typedef struct {
    size_t row, column;
    double given, found, error;
} entry_t;

typedef struct {
    psi_integrator_t *integrator;
    psi_pattern_t searched; /* the problem's, or all entries */
    size_t group_count, *groups;
    double *values, *moved, *rounding, *f[POINTS];
    double typical;
    entry_t worst;
} check_t;

static double increment_of(const check_t *check, size_t j)
{
    const psi_problem_t *problem = check->integrator->problem;
    double value = check->integrator->state[j];
    double least = fmin(problem->absolute[j] / problem->precision, 1e-3 * check->typical);
    double size = fmax(fabs(value), least);
    return copysign(ldexp(1, ilogb(size > 0x1p-900 ? size : check->typical) - 17), value);
}

static ps_status_t evaluate_at(const check_t *check, double *f)
{
    psi_integrator_t *integrator = check->integrator;
    size_t size = integrator->problem->size;
    int answer = integrator->rhs.call(integrator->time, check->moved, f, integrator->rhs.context);
    if (answer > 0 || (answer == 0 && psi_find_nonfinite(size, f) < size))
        return psi_fail(PS_ECALLBACK,
                        "the right-hand side has no finite value at or near the state");
    return psi_callback_status("right-hand side", answer);
}

static void move_group(const check_t *check, size_t first, size_t group, double increments)
{
    size_t n = check->searched.size;
    for (size_t j = 0; (j = psi_next_in_group(check->group_count, check->groups, n, group, j)) < n;
         j++)
        check->moved[first + j] =
            check->integrator->state[first + j] + increments * increment_of(check, first + j);
}

static double given_entry(const check_t *check, size_t i, size_t first, size_t j)
{
    const psi_pattern_t *pattern = &check->integrator->problem->pattern;
    psi_matrix_row_t row = psi_pattern_row(pattern, i);
    size_t entry = row.columns ? 0 : j - row.first_column;
    while (entry < row.count && psi_row_column(&row, entry) != j)
        entry++;
    return entry < row.count ? check->values[(first > 0 ? pattern->entries : 0) + row.first + entry]
                             : 0;
}

static void compare_entry(check_t *check, size_t i, size_t first, size_t j)
{
    size_t k = psi_first_equation(check->integrator->problem) + i;
    double increment = increment_of(check, first + j), rises[POINTS];
    for (size_t point = 0; point < POINTS; point++)
        rises[point] = check->f[point][k] - check->f[0][k];
    double near = (4 * rises[1] - rises[2]) / (2 * increment);
    double far = (4 * rises[2] - rises[3]) / (4 * increment);
    double uncertainty = 2 * fabs(near - far) + 16 * check->rounding[i] / fabs(increment);
    double given = given_entry(check, i, first, j), excess = fabs(given - near) - uncertainty;
    double error = excess > 0 ? fmin(excess / fmax(fabs(given), fabs(near)), 1) : 0;
    if (error > check->worst.error)
        check->worst = (entry_t){i, first + j, given, near, error};
}

static ps_status_t check_group(check_t *check, size_t first, size_t group)
{
    for (size_t point = 1; point < POINTS; point++) {
        move_group(check, first, group, 1 << (point - 1));
        PSI_TRY(evaluate_at(check, check->f[point]));
    }
    move_group(check, first, group, 0);
    for (size_t i = 0; i < check->searched.size; i++) {
        psi_matrix_row_t row = psi_pattern_row(&check->searched, i);
        size_t entry = psi_entry_in_group(check->group_count, check->groups, group, &row);
        if (entry < row.count)
            compare_entry(check, i, first, psi_row_column(&row, entry));
    }
    return PS_OK;
}

static ps_status_t check_all(check_t *check, psi_progress_t *progress)
{
    psi_integrator_t *integrator = check->integrator;
    const psi_problem_t *problem = integrator->problem;
    const double *y = integrator->state;
    ps_status_t status = psi_call_jacobian(integrator, integrator->time, y, check->values);
    if (status != PS_OK)
        return status == PS_ESTEPSIZE
                   ? psi_fail(
                         PS_ECALLBACK,
                         "the Jacobian callback returned a positive value (retry) at this state")
                   : status;
    entry_t bad = {.given = NAN, .found = NAN, .error = 1};
    if (psi_find_bad_entry(problem, check->values, &bad.row, &bad.column)) {
        check->worst = bad;
        return PS_OK;
    }
    memcpy(check->moved, y, problem->size * sizeof *y);
    PSI_TRY(evaluate_at(check, check->f[0]));
    for (size_t i = 0; i < problem->equations; i++)
        check->rounding[i] =
            DBL_EPSILON * psi_size_of_terms(problem, check->values, y, check->f[0], i);
    size_t count = check->group_count * (problem->force ? 2 : 1);
    for (size_t k = 0; k < count; k++) {
        PSI_TRY(check_group(check, k < check->group_count ? 0 : problem->equations,
                            k % check->group_count));
        PSI_TRY(psi_progress_report(progress, (k + 1.0) / count));
    }
    return PS_OK;
}

static ps_status_t find_worst(ps_ode_t *ode, entry_t *worst)
{
    PSI_WATCH(&ode->progress, PSI_RESUMABLE);
    /* Holding components at zero would hide their rows. */
    psi_problem_t problem = ode->problem;
    problem.nonnegative_count = 0;
    psi_integrator_t plain = *ode->integrator;
    plain.problem = &problem;
    psi_bind_equations(&plain);

    size_t n = problem.equations, size = problem.size;
    double largest = psi_largest_magnitude(size, plain.state);
    check_t check = {&plain, n <= LARGEST_FULL_CHECK ? psi_dense_pattern(n) : problem.pattern,
                     .typical = largest > 0x1p-800 ? largest : 1};
    PSI_TRY(psi_allocate_jacobian(&problem, &check.values));
    check.moved = psi_allocate(size, (2 + POINTS) * sizeof(double));
    ps_status_t status = check.moved
                             ? psi_group_columns(&check.searched, &check.group_count, &check.groups)
                             : PS_ENOMEM;
    if (status == PS_OK) {
        check.rounding = check.moved + size;
        for (size_t point = 0; point < POINTS; point++)
            check.f[point] = check.moved + (2 + point) * size;
        status = check_all(&check, &ode->progress);
    }
    *worst = check.worst;
    free(check.values);
    free(check.moved);
    free(check.groups);
    return status;
}

ps_status_t ps_ode_check_jacobian(ps_ode_t *ode, double tolerance, size_t *row, size_t *column,
                                  double *error)
{
    PSI_ENTER(ode);
    PSI_TRY(psi_check_nonnegative("tolerance", tolerance));
    PSI_TRY(psi_require_state(ode));
    if (!psi_has_jacobian(&ode->problem))
        return psi_fail(PS_EINVAL, "no Jacobian has been given, so there is none to check");
    entry_t worst;
    PSI_TRY(find_worst(ode, &worst));
    if (row)
        *row = worst.row;
    if (column)
        *column = worst.column;
    if (error)
        *error = worst.error;
    if (!(worst.error > tolerance))
        return PS_OK;
    if (isnan(worst.given))
        return psi_fail(PS_EINVAL, "entry (%zu, %zu) of the Jacobian is NaN or infinite", worst.row,
                        worst.column);
    return psi_fail(PS_EINVAL,
                    "entry (%zu, %zu) of the Jacobian is %.8g, but differences give %.8g",
                    worst.row, worst.column, worst.given, worst.found);
}
