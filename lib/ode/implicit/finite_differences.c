/* A small component must be moved by little, or its nonlinear terms are misjudged, and yet by
 * enough to show beside the rounding of the large ones.  So a first pass takes fine increments.
 * Its result tells how much rounding there is, and a second pass repeats, more coarsely, only the
 * columns that need it. */
#include "ode/implicit/finite_differences.h"

#include "core/minmax.h"
#include "core/progress.h"
#include "ode/equations.h"
#include "ode/implicit/coloring.h"
#include "ode/methods/stepper.h"

#include <math.h>
#include <string.h>

enum {
    GROUPS_BETWEEN_POLLS = 16
};

typedef struct {
    psi_integrator_t *integrator;
    double t;
    const double *y, *f;
    double *moved, *moved_f;
    double epsilon, root_epsilon; /* of the arithmetic in f */
    double typical;               /* the size of the largest component */
    double safe_share;   /* of the absolute tolerance: an increment that shows in any equation */
    double needed_share; /* the same, as the first pass has shown it */
    double *rounding;    /* of each equation; NULL in the first pass */
    bool only_floats;    /* whether every value of f so far fits single precision */
} differences_t;

double psi_size_of_terms(const psi_problem_t *problem, const double *values, const double *y,
                         const double *f, size_t i)
{
    psi_matrix_row_t row = psi_pattern_row(&problem->pattern, i);
    double terms = f ? fabs(f[psi_first_equation(problem) + i]) : 0;
    for (size_t first = 0; first < problem->size; first += problem->equations) {
        for (size_t k = 0; k < row.count; k++)
            terms += fabs(values[row.first + k] * y[first + psi_row_column(&row, k)]);
        values += problem->pattern.entries;
    }
    return terms;
}

static double fine_increment(const differences_t *differences, size_t j)
{
    double size = fabs(differences->y[j]);
    double safe = differences->safe_share * differences->integrator->problem->absolute[j];
    if (size > 0x1p-800)
        return psi_max(differences->root_epsilon * size, psi_min(safe, 1e-4 * size));
    return safe > 0x1p-900 ? safe : differences->epsilon * differences->typical;
}

/* Newton's method needs the entries only roughly.  But an algebraic equation has no M / h beside
 * them to hide their rounding, and a method that does not iterate passes it on to the solution. */
static double coarse_increment(const differences_t *differences, size_t j)
{
    const psi_problem_t *problem = differences->integrator->problem;
    const psi_stepper_t *stepper = problem->steppers[problem->method];
    bool needs_accuracy = problem->may_be_algebraic || (stepper && stepper->needs_exact_jacobian);
    return needs_accuracy ? differences->root_epsilon * differences->typical
                          : differences->needed_share * problem->absolute[j];
}

/* Away from zero, so that a positive quantity stays positive, unless `sense` is -1.  False if
 * nothing moves. */
static bool move_group(differences_t *differences, size_t first, size_t group, double sense)
{
    const psi_system_t *system = &differences->integrator->system;
    size_t n = differences->integrator->problem->equations;
    bool any = false;
    for (size_t j = 0;
         (j = psi_next_in_group(system->group_count, system->groups, n, group, j)) < n; j++) {
        double value = differences->y[first + j],
               increment = fine_increment(differences, first + j);
        if (differences->rounding) {
            double coarse = coarse_increment(differences, first + j);
            increment = coarse > 10 * increment ? coarse : 0;
        }
        differences->moved[first + j] = value + sense * (value < 0 ? -increment : increment);
        any |= increment > 0;
    }
    return any;
}

static ps_status_t evaluate_moved(differences_t *differences)
{
    psi_integrator_t *integrator = differences->integrator;
    size_t size = integrator->problem->size;
    const double *f = differences->moved_f;
    PSI_TRY(psi_evaluate(integrator, integrator->rhs, differences->t, differences->moved,
                         differences->moved_f));
    for (size_t i = psi_first_equation(integrator->problem); differences->only_floats && i < size;
         i++)
        differences->only_floats = fabs(f[i]) <= FLT_MAX && (float)f[i] == f[i];
    return psi_find_nonfinite(size, f) < size ? PS_EOVERFLOW : PS_OK;
}

/* A coarse quotient replaces the fine one only where their gap is within the latter's rounding. */
static void store_quotients(const differences_t *differences, size_t first, size_t group)
{
    const psi_problem_t *problem = differences->integrator->problem;
    const psi_system_t *system = &differences->integrator->system;
    double *values = system->jacobian + (first > 0 ? problem->pattern.entries : 0);
    size_t offset = psi_first_equation(problem);
    for (size_t i = 0; i < problem->equations; i++) {
        psi_matrix_row_t row = psi_pattern_row(&problem->pattern, i);
        size_t entry = psi_entry_in_group(system->group_count, system->groups, group, &row);
        if (entry >= row.count)
            continue;
        size_t j = first + psi_row_column(&row, entry);
        double increment = differences->moved[j] - differences->y[j];
        double quotient =
            (differences->moved_f[offset + i] - differences->f[offset + i]) / increment;
        double *value = &values[row.first + entry];
        if (!differences->rounding ||
            (increment != 0 && fabs(quotient - *value) * fine_increment(differences, j) <=
                                   4 * differences->rounding[i]))
            *value = quotient;
    }
}

/* Where f fails, the first pass tries the other side, and the second keeps what it has. */
static ps_status_t difference_group(differences_t *differences, size_t first, size_t group)
{
    if (!move_group(differences, first, group, 1))
        return PS_OK;
    if (group % GROUPS_BETWEEN_POLLS == GROUPS_BETWEEN_POLLS - 1)
        PSI_TRY(psi_poll());
    ps_status_t status = evaluate_moved(differences);
    if (psi_may_retry(status) && !differences->rounding) {
        move_group(differences, first, group, -1);
        status = evaluate_moved(differences);
    }
    if (status == PS_OK)
        store_quotients(differences, first, group);
    move_group(differences, first, group, 0);
    return psi_may_retry(status) && differences->rounding ? PS_OK : status;
}

static ps_status_t make_pass(differences_t *differences)
{
    const psi_integrator_t *integrator = differences->integrator;
    for (size_t first = 0; first < integrator->problem->size;
         first += integrator->problem->equations)
        for (size_t group = 0; group < integrator->system.group_count; group++)
            PSI_TRY(difference_group(differences, first, group));
    return PS_OK;
}

static ps_status_t make_first_pass(differences_t *differences, double epsilon, double margin)
{
    const psi_problem_t *problem = differences->integrator->problem;
    double most_tolerances = 0;
    for (size_t i = 0; i < problem->size; i++) {
        double size = fabs(differences->y[i]);
        most_tolerances =
            psi_max(most_tolerances, size / (problem->absolute[i] + problem->relative[i] * size));
    }
    differences->epsilon = epsilon;
    differences->root_epsilon = sqrt(epsilon);
    differences->safe_share = margin * epsilon * (1e4 + most_tolerances);
    return make_pass(differences);
}

/* In each equation, rounding must be small beside the effect of moving y by its tolerances. */
static ps_status_t make_second_pass(differences_t *differences, double *rounding)
{
    const psi_problem_t *problem = differences->integrator->problem;
    const double *values = differences->integrator->system.jacobian, *y = differences->y;
    double *tolerances = differences->moved_f, share = 0;
    for (size_t i = 0; i < problem->size; i++)
        tolerances[i] = problem->absolute[i] + problem->relative[i] * fabs(y[i]);
    for (size_t i = 0; i < problem->equations; i++) {
        rounding[i] =
            differences->epsilon * psi_size_of_terms(problem, values, y, differences->f, i);
        if (rounding[i] > 0)
            share = psi_max(share, 1e3 * rounding[i] /
                                       psi_size_of_terms(problem, values, tolerances, NULL, i));
    }
    differences->needed_share = psi_min(share, differences->safe_share);
    differences->rounding = rounding;
    return make_pass(differences);
}

/* Whether the quotients fail to predict the effect of a far larger move of all components, by more
 * than the rounding of doubles could explain. */
static ps_status_t detect_noise(differences_t *differences, bool *noisy)
{
    const psi_problem_t *problem = differences->integrator->problem;
    const double *values = differences->integrator->system.jacobian, *y = differences->y;
    double *moved = differences->moved;
    for (size_t j = 0; j < problem->size; j++)
        moved[j] = y[j] * (1 + 0x1p-18 * (1 + 1 / (j % 16 + 1.5)));
    ps_status_t status = evaluate_moved(differences);
    for (size_t j = 0; j < problem->size; j++)
        moved[j] -= y[j];
    double *miss = differences->moved_f + psi_first_equation(problem);
    for (size_t first = 0; first < problem->size; first += problem->equations)
        psi_add_matrix_product(&problem->pattern, values + (first ? problem->pattern.entries : 0),
                               -1, moved + first, miss);
    const double *f = differences->f + psi_first_equation(problem);
    for (size_t i = 0; status == PS_OK && !*noisy && i < problem->equations; i++)
        *noisy = fabs(miss[i] - f[i]) >
                 0x1p-21 * psi_size_of_terms(problem, values, y, differences->f, i) + DBL_MIN;
    memcpy(moved, y, problem->size * sizeof *y);
    return psi_may_retry(status) ? PS_OK : status;
}

/* A right-hand side that computes in single precision does not notice increments meant for double
 * precision.  It gives itself away by never using the extra bits, or else by its noise. */
ps_status_t psi_difference_jacobian(psi_integrator_t *integrator, double t, const double *y,
                                    const double *f)
{
    const psi_problem_t *problem = integrator->problem;
    double *scratch = integrator->scratch, largest = psi_largest_magnitude(problem->size, y);
    size_t stride = integrator->stride;
    if (!f) {
        PSI_TRY(psi_evaluate(integrator, integrator->rhs, t, y, scratch + 2 * stride));
        f = scratch + 2 * stride;
    }
    differences_t differences = {integrator,
                                 t,
                                 y,
                                 f,
                                 scratch,
                                 scratch + stride,
                                 .typical = largest > 0x1p-800 ? largest : 1,
                                 .only_floats = true};
    memcpy(differences.moved, y, problem->size * sizeof *y);
    PSI_TRY(make_first_pass(&differences, DBL_EPSILON, 1e6));
    bool noisy = differences.only_floats;
    if (!noisy)
        PSI_TRY(detect_noise(&differences, &noisy));
    if (noisy)
        PSI_TRY(make_first_pass(&differences, FLT_EPSILON, 1e2));
    return make_second_pass(&differences, scratch + 3 * stride);
}
