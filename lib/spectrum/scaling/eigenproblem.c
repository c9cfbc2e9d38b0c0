/* The scaling method (Vergini and Saraceno, Phys. Rev. E 52, 1995).  An eigenfunction at k,
 * stretched to a nearby wavenumber k0, is (k0 / k - 1) r.grad u on the rim, and these traces are
 * nearly orthogonal with the weight 1 / r.n.  So in a basis at k0 the stretched eigenfunctions
 * solve
 *
 *     G x = mu F x,   F = RIM f f^T / r.n,   G = k0 dF/dk0,   k / k0 = 1 - 2 / mu + 2 / mu^2.
 *
 * k0 lies below the levels.  The stretched functions are then smooth even at corners, and the false
 * levels, which are waves that cling to the rim, all have mu > 0. */
#include "spectrum/scaling/eigenproblem.h"

#include "core/memory.h"
#include "core/progress.h"
#include "linalg/eigen/rayleigh_ritz.h"

#include <stdlib.h>

enum {
    SLICE = 192 /* nodes that are added to F and G at once */
};

/* Scaling a function back to its own k moves its sources inwards.  They start this many times as
 * far from the rim. */
static const double clearance = 4;

void psi_solution_destroy(psi_solution_t *solution)
{
    free(solution->basis.sources);
    free(solution->levels);
    free(solution->coefficients);
    free(solution);
}

/* f and r.grad f, times the root of the node's weight in F. */
static void sample_basis(const psi_basis_t *basis, const psi_node_t *node, double *values,
                         double *slopes)
{
    double root = sqrt(node->weight / psi_dot(node->r, node->normal));
    psi_jet_t jets[PSI_BASIS_BLOCK];
    for (size_t first = 0; first < basis->count; first += PSI_BASIS_BLOCK) {
        size_t count = psi_min_size(PSI_BASIS_BLOCK, basis->count - first);
        psi_basis_evaluate(basis, node->r, first, count, jets);
        for (size_t i = 0; i < count; i++) {
            values[first + i] = root * jets[i].value;
            slopes[first + i] = root * psi_dot(node->r, jets[i].gradient);
        }
    }
}

/* `values` is room for a slice of each of those. */
static ps_status_t add_slice(const psi_basis_t *basis, size_t count, const psi_node_t *nodes,
                             double *values, psi_ritz_t *ritz)
{
    size_t n = basis->count, work = 0;
    double *slopes = values + SLICE * n;
    for (size_t i = 0; i < count; i++) {
        sample_basis(basis, &nodes[i], values + i * n, slopes + i * n);
        PSI_TRY(psi_poll_work(&work, 32 * n * basis->sector->copies));
    }
    const double *lefts[] = {values, values, slopes}, *rights[] = {values, slopes, values};
    for (size_t term = 0; term < 3; term++) {
        psi_product_t product = {n,
                                 n,
                                 count,
                                 psi_transposed(lefts[term], n),
                                 psi_by_rows(rights[term], n),
                                 .stride = n,
                                 .upper = true};
        product.result = term == 0 ? ritz->gram : ritz->projection;
        PSI_TRY(ritz->qr.kernels->add_product(&product));
    }
    return PS_OK;
}

static ps_status_t assemble(const psi_basis_t *basis, const psi_quadrature_t *quadrature,
                            psi_ritz_t *ritz)
{
    double *values = psi_allocate(basis->count, sizeof *values * 2 * SLICE);
    if (!values)
        return PS_ENOMEM;
    ps_status_t status = PS_OK;
    for (size_t first = 0; first < quadrature->count && status == PS_OK; first += SLICE)
        status = add_slice(basis, psi_min_size(SLICE, quadrature->count - first),
                           quadrature->nodes + first, values, ritz);
    free(values);
    return status;
}

static double wavenumber_of(const psi_ritz_t *ritz, double k0, size_t index)
{
    double mu = psi_ritz_value(ritz, index);
    return mu < 0 ? k0 * (1 - 2 / mu + 2 / (mu * mu)) : INFINITY;
}

static size_t count_below(const psi_ritz_t *ritz, double k0, double k)
{
    size_t count = 0;
    while (count < ritz->qr.count && wavenumber_of(ritz, k0, count) < k)
        count++;
    return count;
}

static ps_status_t find_levels(const psi_eigenproblem_t *problem,
                               const psi_quadrature_t *quadrature, psi_ritz_t *ritz,
                               psi_solution_t *solution)
{
    size_t size = solution->basis.count;
    PSI_TRY(psi_ritz_create(ritz, size));
    PSI_TRY(assemble(&solution->basis, quadrature, ritz));
    PSI_TRY(psi_ritz_find_values(ritz, PSI_DROP_DEPENDENT));
    size_t first = count_below(ritz, problem->k0, problem->low);
    size_t count = count_below(ritz, problem->k0, problem->high) - first;
    PSI_TRY(psi_ritz_find_vectors(ritz, first, count));
    solution->coefficients = psi_duplicate(ritz->vectors, count * size, sizeof(double));
    solution->levels = psi_allocate(count, sizeof *solution->levels);
    if (!solution->coefficients || !solution->levels)
        return PS_ENOMEM;
    solution->count = count;
    for (size_t i = 0; i < count; i++)
        solution->levels[i] = (psi_level_t){.k = wavenumber_of(ritz, problem->k0, first + i),
                                            .basis = &solution->basis,
                                            .coefficients = solution->coefficients + i * size};
    return PS_OK;
}

static ps_status_t solve_graded(const psi_eigenproblem_t *problem, const psi_grading_t *grading,
                                psi_solution_t *solution)
{
    const psi_sector_t *sector = problem->sector;
    PSI_TRY(psi_check_limit("the number of sources that the boundary needs",
                            psi_basis_size(grading, sector), problem->most_sources));
    solution->basis = (psi_basis_t){sector, &problem->scaling->bessel, .k = problem->k0};
    psi_quadrature_t quadrature;
    psi_ritz_t ritz = {0};
    ps_status_t status =
        psi_quadrature_create(&quadrature, &problem->scaling->rules, grading, sector);
    if (status == PS_OK)
        status = psi_basis_place(&solution->basis, grading, &quadrature);
    if (status == PS_OK)
        status = find_levels(problem, &quadrature, &ritz, solution);
    psi_ritz_release(&ritz);
    if (status == PS_OK)
        status = psi_correct_levels(&quadrature, problem->cluster_gap, solution->count,
                                    solution->levels);
    free(quadrature.nodes);
    return status;
}

ps_status_t psi_solve_eigenproblem(const psi_eigenproblem_t *problem, psi_solution_t **solution)
{
    psi_solution_t *made = psi_allocate(1, sizeof *made);
    if (!made)
        return PS_ENOMEM;
    double moved = (problem->high / problem->k0 - 1) * problem->sector->center.radius;
    psi_grading_t grading;
    ps_status_t status = psi_grading_create(&grading, problem->scaling->rim, problem->high,
                                            clearance * moved, problem->refinement);
    if (status == PS_OK)
        status = solve_graded(problem, &grading, made);
    psi_grading_release(&grading);
    if (status == PS_OK)
        *solution = made;
    else
        psi_solution_destroy(made);
    return status;
}
