#include "ode/implicit/cost.h"

#include "core/minmax.h"
#include "linalg/sparse/sparse_lu.h"

#include <math.h>

/* Below this, factors never cost enough to be worth avoiding. */
enum {
    SMALLEST_LARGE_SYSTEM = 200
};

psi_layout_t psi_chosen_solver(const psi_problem_t *problem)
{
    static const psi_layout_t layouts[] = {[PS_ODE_SOLVER_DENSE] = PSI_DENSE,
                                           [PS_ODE_SOLVER_BANDED] = PSI_BANDED,
                                           [PS_ODE_SOLVER_SPARSE] = PSI_SPARSE};
    if (problem->solver == PS_ODE_SOLVER_AUTOMATIC || problem->solver == PS_ODE_SOLVER_KRYLOV)
        return problem->pattern.layout;
    return layouts[problem->solver];
}

/* Elimination costs about width^2 for each equation, and an explicit step some hundreds.  The
 * width of a sparse matrix is that of a two-dimensional mesh, ordered well. */
double psi_implicit_cost(const psi_problem_t *problem)
{
    const psi_pattern_t *pattern = &problem->pattern;
    psi_layout_t solver = psi_chosen_solver(problem);
    double n = problem->equations, band = pattern->lower + 1 + pattern->upper;
    if (solver == PSI_DENSE)
        return 2 + n * n / 1000;
    if (solver == PSI_BANDED)
        return 3 + band * band / 200;
    return 4 + fmin(band * band, (double)pattern->entries / n * sqrt(n) * 60) / 200;
}

static bool suits_krylov(const psi_problem_t *problem)
{
    return !problem->force && !problem->may_be_algebraic && !problem->create_solver &&
           (problem->method == PS_ODE_AUTOMATIC || problem->method == PS_ODE_STIFF ||
            problem->method == PS_ODE_BDF);
}

bool psi_must_avoid_matrix(const psi_problem_t *problem)
{
    if (problem->solver != PS_ODE_SOLVER_AUTOMATIC)
        return problem->solver == PS_ODE_SOLVER_KRYLOV;
    bool too_large = problem->pattern.layout == PSI_DENSE && problem->size > PSI_MAX_DENSE_SIZE;
    return suits_krylov(problem) && (problem->preconditioner || too_large);
}

bool psi_may_avoid_matrix(const psi_problem_t *problem)
{
    return psi_must_avoid_matrix(problem) ||
           (problem->size >= SMALLEST_LARGE_SYSTEM && problem->solver == PS_ODE_SOLVER_AUTOMATIC &&
            suits_krylov(problem) && psi_factors_are_costly(problem));
}

/* Times are in operations of a dense elimination.  Beside those, one of a sparse elimination with
 * little fill takes about 4, an entry of the factors in a solve 6, and one of f's terms 4. */
static psi_direct_cost_t cost_of_factors(const psi_problem_t *problem, psi_fill_t fill)
{
    const psi_pattern_t *pattern = &problem->pattern;
    double n = problem->size, per_row = pattern->entries / n;
    bool sparse = pattern->layout == PSI_SPARSE;
    double evaluation = n * (20 + 4 * (sparse ? per_row : 5)) + 1000;
    double groups = psi_has_jacobian(problem) ? 3 : psi_min(sparse ? 3 * per_row : per_row, n);
    double jacobian = groups + 10 * pattern->entries / evaluation;
    double operations = fill.operations * (sparse ? 1.5 : 1) + (sparse ? 60 : 4) * fill.entries;
    double factors = operations / evaluation, solve = (sparse ? 6 : 3) * fill.entries / evaluation;
    return (psi_direct_cost_t){jacobian + factors, 4 + 1.5 * solve + factors / 15 + jacobian / 30};
}

psi_direct_cost_t psi_guess_direct_cost(const psi_problem_t *problem)
{
    const psi_pattern_t *pattern = &problem->pattern;
    double n = problem->size, lower = pattern->lower, upper = pattern->upper;
    psi_fill_t fill = {psi_min(n * (lower + 1 + upper), n * n),
                       psi_min(2 * n * (lower + 1) * (upper + 1), 2 * n * n * n / 3)};
    if (pattern->layout == PSI_SPARSE) {
        double crowding = pattern->entries / (5 * n);
        fill.entries = psi_min(fill.entries, 6 * crowding * n * log2(n));
        fill.operations = psi_min(fill.operations, 80 * crowding * crowding * n * sqrt(n));
    }
    return cost_of_factors(problem, fill);
}

ps_status_t psi_find_direct_cost(psi_integrator_t *integrator, psi_direct_cost_t *cost)
{
    const psi_problem_t *problem = integrator->problem;
    *cost = psi_guess_direct_cost(problem);
    if (problem->pattern.layout != PSI_SPARSE)
        return PS_OK;
    psi_pencil_t pencil = {.mass = &problem->mass, .pattern = &problem->pattern};
    if (integrator->system.fill.entries == 0)
        PSI_TRY(psi_predict_fill(&pencil, &integrator->system.fill));
    *cost = cost_of_factors(problem, integrator->system.fill);
    return PS_OK;
}

double psi_cost_of_ordering(const psi_problem_t *problem)
{
    return problem->pattern.layout == PSI_SPARSE ? 30 + sqrt(problem->size) : 0;
}
