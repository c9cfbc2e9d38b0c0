/* One eigenproblem finds all the levels of a window.  Those that are not accurate enough are then
 * polished, a cluster at a time, with k0 just below them and with more sources. */
#include "spectrum/scaling/window.h"

#include "geometry/angle.h"

#include <string.h>

enum {
    MAX_SOURCES = 8192,
    CHEAP_SOURCES = 150
};

/* In widths: how far k0 lies below the window, or below a cluster at each refinement. */
static const double offsets[PSI_REFINEMENTS] = {0.3, 0.06, 0.02, 0.007};

/* In widths: nearer levels are mixed, and form a cluster. */
static const double cluster_gap = 0.05;

/* An error in k is held to both a share of k and a share of the mean spacing. */
typedef struct {
    double relative, spacings;
} accuracy_t;

static const accuracy_t sought = {3e-8, 1e-3}, required = {1e-4, 0.03};

void psi_window_release(psi_window_t *window)
{
    for (psi_solution_t *next; window->solutions; window->solutions = next) {
        next = window->solutions->next;
        psi_solution_destroy(window->solutions);
    }
}

static double mean_spacing(const psi_eigenproblem_t *problem)
{
    return PSI_TURN * (double)problem->sector->copies /
           (problem->scaling->rim->area * problem->high);
}

static double allowed_error(const psi_eigenproblem_t *problem, accuracy_t accuracy)
{
    return psi_min(accuracy.relative * problem->high, accuracy.spacings * mean_spacing(problem));
}

/* The work grows as the cube of the sources, so a level that is nearly good enough gets few more.
 */
static size_t affordable_sources(const psi_eigenproblem_t *problem, const psi_basis_t *basis,
                                 double error)
{
    if (error > allowed_error(problem, required) / 10)
        return MAX_SOURCES;
    double count = psi_max(CHEAP_SOURCES, (double)basis->count);
    return (size_t)psi_min(count * sqrt(sqrt(error / allowed_error(problem, sought))), MAX_SOURCES);
}

/* Take the new levels if they are as many, and better. */
static ps_status_t refine(psi_window_t *window, psi_eigenproblem_t problem, size_t count,
                          psi_level_t *cluster)
{
    double offset = psi_max(offsets[problem.refinement] * (window->high - window->low),
                            psi_min(psi_worst_error(count, cluster), problem.cluster_gap));
    double reach = psi_min(offset, problem.cluster_gap) / 2;
    problem.most_sources =
        affordable_sources(&problem, cluster->basis, psi_worst_error(count, cluster));
    problem.k0 = cluster[0].k - offset;
    problem.low = cluster[0].k - reach;
    problem.high = cluster[count - 1].k + reach;
    psi_solution_t *solution;
    ps_status_t status = psi_solve_eigenproblem(&problem, &solution);
    if (status != PS_OK)
        return status == PS_ELIMIT ? PS_OK : status;
    if (solution->count != count ||
        psi_worst_error(count, solution->levels) >= psi_worst_error(count, cluster)) {
        psi_solution_destroy(solution);
        return PS_OK;
    }
    memcpy(cluster, solution->levels, count * sizeof *cluster);
    solution->next = window->solutions;
    window->solutions = solution;
    return PS_OK;
}

static ps_status_t polish(psi_window_t *window, psi_eigenproblem_t problem, size_t count,
                          psi_level_t *cluster)
{
    while (++problem.refinement < PSI_REFINEMENTS &&
           psi_worst_error(count, cluster) > allowed_error(&problem, sought))
        PSI_TRY(refine(window, problem, count, cluster));
    double error = psi_worst_error(count, cluster), unit = problem.scaling->rim->unit;
    if (error <= allowed_error(&problem, required))
        return PS_OK;
    return psi_fail(PS_ECONVERGE,
                    "the level near k = %.6g has an estimated error of %.2g: the shape's corners "
                    "or tight bends are too sharp for the scaling method" PSI_USE_THE_GRID,
                    cluster->k / unit, error / unit);
}

/* The clusters beyond the overlap are left as they are, since no search takes them. */
static ps_status_t polish_clusters(psi_window_t *window, const psi_eigenproblem_t *problem)
{
    double overlap = PSI_WINDOW_OVERLAP * (window->high - window->low);
    psi_level_t *levels = window->levels;
    for (size_t first = 0, end; first < window->count; first = end) {
        end = psi_cluster_end(problem->cluster_gap, window->count, levels, first);
        if (levels[end - 1].k >= window->low - overlap && levels[first].k <= window->high + overlap)
            PSI_TRY(polish(window, *problem, end - first, levels + first));
    }
    return PS_OK;
}

ps_status_t psi_window_solve(psi_window_t *window, const psi_scaling_t *scaling,
                             const psi_sector_t *sector)
{
    double width = window->high - window->low, margin = (PSI_WINDOW_OVERLAP + cluster_gap) * width;
    psi_eigenproblem_t problem = {scaling,
                                  sector,
                                  .k0 = window->low - offsets[0] * width,
                                  .low = window->low - margin,
                                  .high = window->high + margin,
                                  .refinement = window->refinement,
                                  .most_sources = MAX_SOURCES};
    problem.cluster_gap = psi_min(cluster_gap * width, mean_spacing(&problem) / 2);
    PSI_TRY(psi_solve_eigenproblem(&problem, &window->solutions));
    window->levels = window->solutions->levels;
    window->count = window->solutions->count;
    if (window->count == 0)
        psi_window_release(window);
    return polish_clusters(window, &problem);
}
