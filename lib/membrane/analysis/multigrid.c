/* A W-cycle with red-black Gauss-Seidel smoothing.  Each coarse node is a block of two by two, and
 * its links are the sums of those between the blocks, so cut links and any rim need no case of
 * their own. Such a grid is twice too stiff for a smooth error, which a larger correction makes up
 * for (Braess, Computing 55, 1995). */
#include "membrane/analysis/multigrid.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "core/progress.h"

#include <stdlib.h>

/* Below 2 the cycle always converges. */
static const double overcorrection = 1.7;

/* Smoothing leaves an error rough along much weaker links, so those are not coarsened. */
static const double least_strength = 0.3;

/* The first and last nodes along an axis are not free, on any grid. */
static size_t coarse_index(size_t index, unsigned shift)
{
    return (index + shift) >> shift;
}

static size_t coarse_row(const psi_multigrid_t *level, size_t row)
{
    return coarse_index(row, level->shift_y) * level->coarser->stiffness.columns;
}

static size_t size_of(const psi_multigrid_t *level)
{
    return level->stiffness.columns * level->stiffness.rows;
}

static ps_status_t choose_coarsening(psi_multigrid_t *level)
{
    double along_x = 0, along_y = 0;
    size_t work = 0;
    for (size_t i = 0; i < size_of(level); i++) {
        along_x += level->stiffness.east[i];
        along_y += level->stiffness.north[i];
        PSI_TRY(psi_poll_work(&work, 2));
    }
    level->shift_x = along_x >= least_strength * along_y;
    level->shift_y = along_y >= least_strength * along_x;
    return PS_OK;
}

static void sum_links(const psi_multigrid_t *level, size_t j)
{
    const psi_stiffness_t *fine = &level->stiffness, *coarse = &level->coarser->stiffness;
    for (size_t i = 1; i + 1 < fine->columns; i++) {
        size_t node = j * fine->columns + i,
               block = coarse_row(level, j) + coarse_index(i, level->shift_x);
        double east = i & level->shift_x ? 0 : fine->east[node];
        double north = j & level->shift_y ? 0 : fine->north[node];
        coarse->east[block] += east;
        coarse->north[block] += north;
        coarse->diagonal[block] += psi_max(psi_stiffness_anchor(fine, node), 0) + east + north;
        coarse->diagonal[block + 1] += east;
        coarse->diagonal[block + coarse->columns] += north;
    }
}

static ps_status_t coarsen(psi_multigrid_t *level)
{
    size_t columns = level->stiffness.columns, rows = level->stiffness.rows, work = 0;
    PSI_TRY(choose_coarsening(level));
    level->coarser = psi_allocate(1, sizeof *level);
    if (!level->coarser)
        return PS_ENOMEM;
    PSI_TRY(psi_stiffness_allocate(&level->coarser->stiffness,
                                   coarse_index(columns - 2, level->shift_x) + 2,
                                   coarse_index(rows - 2, level->shift_y) + 2));
    for (size_t j = 1; j + 1 < rows; j++) {
        sum_links(level, j);
        PSI_TRY(psi_poll_work(&work, 16 * columns));
    }
    return PS_OK;
}

ps_status_t psi_multigrid_create(psi_multigrid_t *finest)
{
    for (psi_multigrid_t *level = finest; level; level = level->coarser) {
        void *block;
        PSI_TRY(psi_allocate_aligned(&block, size_of(level), 2 * sizeof(double)));
        level->forces = block;
        level->heights = level->forces + size_of(level);
        if (level->stiffness.columns > 3 || level->stiffness.rows > 3)
            PSI_TRY(coarsen(level));
    }
    return PS_OK;
}

void psi_multigrid_release(psi_multigrid_t *finest)
{
    for (psi_multigrid_t *level = finest, *next; level; level = next) {
        next = level->coarser;
        psi_stiffness_release(&level->stiffness);
        psi_free_aligned(level->forces);
        if (level != finest)
            free(level);
    }
}

/* Bring the nodes of one colour in a row to rest.  The second colour's data is in the cache
 * already, so meanwhile it fetches the next row that the pass will need. */
static inline void relax(const psi_multigrid_t *level, size_t j, size_t color)
{
    const psi_stiffness_t stiffness = level->stiffness;
    double *u = level->heights;
    size_t start = j * stiffness.columns,
           ahead = j + 3 < stiffness.rows ? 2 * stiffness.columns : 0;
    for (size_t i = start + 1 + (j + color) % 2; i + 1 < start + stiffness.columns; i += 2) {
        if (color == 1) {
            __builtin_prefetch(stiffness.diagonal + i + ahead);
            __builtin_prefetch(stiffness.east + i + ahead);
            __builtin_prefetch(stiffness.north + i + ahead);
            __builtin_prefetch(level->forces + i + ahead);
            __builtin_prefetch(u + i + ahead + ahead / 2);
        }
        double diagonal = stiffness.diagonal[i];
        u[i] =
            diagonal > 0 ? (level->forces[i] + psi_stiffness_pull(&stiffness, u, i)) / diagonal : 0;
    }
}

/* Only the colour that was relaxed first has a residual. */
static void restrict_residual(const psi_multigrid_t *level, size_t j)
{
    const psi_stiffness_t stiffness = level->stiffness;
    const double *u = level->heights;
    double *forces = level->coarser->forces + coarse_row(level, j);
    for (size_t i = 1 + j % 2; i + 1 < stiffness.columns; i += 2) {
        size_t node = j * stiffness.columns + i;
        forces[coarse_index(i, level->shift_x)] += level->forces[node] +
                                                   psi_stiffness_pull(&stiffness, u, node) -
                                                   stiffness.diagonal[node] * u[node];
    }
}

/* The other colour is about to be relaxed, and needs no correction. */
static void add_correction(const psi_multigrid_t *level, size_t j)
{
    double *u = level->heights + j * level->stiffness.columns;
    const double *correction = level->coarser->heights + coarse_row(level, j);
    for (size_t i = 1 + j % 2; i + 1 < level->stiffness.columns; i += 2)
        u[i] += overcorrection * correction[coarse_index(i, level->shift_x)];
}

static double multiply_row(const psi_multigrid_t *level, size_t j)
{
    size_t columns = level->stiffness.columns;
    return psi_sum_of_products(columns, level->forces + j * columns, level->heights + j * columns);
}

/* In both passes each stage follows a row behind the one before, while that is in the cache. */
static ps_status_t descend(const psi_multigrid_t *level, size_t *work)
{
    size_t last = level->stiffness.rows - 2;
    PSI_TRY(psi_clear(level->coarser->forces, 2 * size_of(level->coarser) * sizeof(double)));
    for (size_t j = 1; j <= last + 2; j++) {
        if (j <= last)
            relax(level, j, 0);
        if (j > 1 && j <= last + 1)
            relax(level, j - 1, 1);
        if (j > 2)
            restrict_residual(level, j - 2);
        PSI_TRY(psi_poll_work(work, 16 * level->stiffness.columns));
    }
    return PS_OK;
}

static ps_status_t ascend(const psi_multigrid_t *level, size_t *work, double *product)
{
    size_t last = level->stiffness.rows - 2;
    for (size_t j = 1; j <= last + 2; j++) {
        if (j <= last)
            add_correction(level, j);
        if (j > 1 && j <= last + 1)
            relax(level, j - 1, 1);
        if (j > 2)
            relax(level, j - 2, 0);
        if (j > 2 && product)
            *product += multiply_row(level, j - 2);
        PSI_TRY(psi_poll_work(work, 16 * level->stiffness.columns));
    }
    return PS_OK;
}

/* The coarsest grid has one node. */
static ps_status_t improve(const psi_multigrid_t *level, size_t *work, double *product)
{
    if (!level->coarser) {
        relax(level, 1, 1);
        if (product)
            *product = multiply_row(level, 1);
        return PS_OK;
    }
    PSI_TRY(descend(level, work));
    PSI_TRY(improve(level->coarser, work, NULL));
    PSI_TRY(improve(level->coarser, work, NULL));
    return ascend(level, work, product);
}

ps_status_t psi_multigrid_cycle(const psi_multigrid_t *finest, double *product)
{
    size_t work = 0;
    *product = 0;
    return improve(finest, &work, product);
}
