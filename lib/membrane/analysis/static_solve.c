/* Conjugate gradients, preconditioned by a multigrid cycle.  They work in units of the larger
 * tension and of the largest force, so that only the result can overflow. */
#include "membrane/analysis/static_solve.h"

#include "core/memory.h"
#include "core/minmax.h"
#include "membrane/analysis/floating_parts.h"
#include "membrane/analysis/multigrid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ITERATIONS = 5000 /* about 20 are usual, and more where free walls make a maze */
};

/* For the last step, relative to the largest height. */
static const double tolerance = 1e-13;

typedef struct psi_statics {
    uint64_t revision;
    double *loads; /* at the free nodes */
    double force_unit, tension_unit;
    psi_multigrid_t multigrid; /* its forces are the residual */
    double *heights, *direction;
    double product; /* of the residual and the cycle's answer to it */
    double fraction;
    int iterations;
    psi_engine_t solution;
} statics_t;

void psi_forget_statics(ps_membrane_t *membrane)
{
    statics_t *statics = membrane->statics;
    if (!statics)
        return;
    psi_engine_release(&statics->solution);
    psi_multigrid_release(&statics->multigrid);
    free(statics->loads);
    psi_free_aligned(statics->heights);
    free(statics);
    membrane->statics = NULL;
}

static ps_status_t overflowed(void)
{
    return psi_fail(PS_EOVERFLOW, "the loads are too large for a finite static shape");
}

static ps_status_t set_residual(statics_t *statics, const psi_grid_t *grid)
{
    size_t work = 0;
    for (size_t i = 0; i < psi_grid_free_nodes(grid); i++) {
        if (!isfinite(statics->loads[i]))
            return overflowed();
        statics->force_unit = psi_max(statics->force_unit, fabs(statics->loads[i]));
    }
    for (size_t j = 0; j < grid->rows && statics->force_unit > 0; j++) {
        double *row = statics->multigrid.forces + j * grid->columns;
        psi_grid_unpack_row(grid, j, statics->loads, row);
        for (size_t i = 0; i < grid->columns; i++)
            row[i] /= statics->force_unit;
        PSI_TRY(psi_poll_work(&work, 4 * grid->columns));
    }
    return PS_OK;
}

static ps_status_t set_up(statics_t *statics, const ps_membrane_t *membrane)
{
    const psi_grid_t *grid = &membrane->grid;
    size_t floating;
    PSI_TRY(psi_count_floating_parts(grid, &floating));
    if (floating > 0)
        return psi_fail(PS_EINVAL,
                        "a part of the membrane has only free or absorbing walls, so it has "
                        "no static shape; fix one of them");
    double tension_x = membrane->parameters.tension_x, tension_y = membrane->parameters.tension_y;
    double unit = statics->tension_unit = psi_max(tension_x, tension_y);
    PSI_TRY(psi_stiffness_create(&statics->multigrid.stiffness, grid, tension_x / unit,
                                 tension_y / unit));
    PSI_TRY(psi_multigrid_create(&statics->multigrid));
    void *block;
    PSI_TRY(psi_allocate_aligned(&block, psi_grid_size(grid), 2 * sizeof(double)));
    statics->heights = block;
    statics->direction = statics->heights + psi_grid_size(grid);
    return set_residual(statics, grid);
}

/* Keep the work in hand if it is for these loads, and otherwise begin.  It takes over the loads. */
static ps_status_t prepare(ps_membrane_t *membrane, double *loads)
{
    const statics_t *kept = membrane->statics;
    size_t bytes = psi_grid_free_nodes(&membrane->grid) * sizeof *loads;
    if (kept && kept->revision == membrane->revision &&
        memcmp((const void *)kept->loads, (const void *)loads, bytes) == 0) {
        free(loads);
        return PS_OK;
    }
    psi_forget_statics(membrane);
    statics_t *statics = membrane->statics = psi_allocate(1, sizeof *statics);
    if (!statics) {
        free(loads);
        return PS_ENOMEM;
    }
    statics->revision = membrane->revision;
    statics->loads = loads;
    return set_up(statics, membrane);
}

/* Turn the direction towards the cycle's answer, and replace that by K times the direction. */
static ps_status_t turn(statics_t *statics, double product, double *curvature)
{
    const psi_stiffness_t stiffness = statics->multigrid.stiffness;
    size_t columns = stiffness.columns, size = columns * stiffness.rows, work = 0;
    double *image = statics->multigrid.heights, *direction = statics->direction;
    double kept = statics->iterations > 0 ? product / statics->product : 0;
    statics->product = product;
    *curvature = 0;
    for (size_t start = 0; start + columns < size; start += columns) {
        for (size_t i = start + columns; i < start + 2 * columns; i++)
            direction[i] = image[i] + kept * direction[i];
        for (size_t i = start + 1; start > 0 && i + 1 < start + columns; i++)
            image[i] =
                stiffness.diagonal[i] * direction[i] - psi_stiffness_pull(&stiffness, direction, i);
        *curvature += psi_sum_of_products(columns, direction + start, image + start);
        PSI_TRY(psi_poll_work(&work, 16 * columns));
    }
    return PS_OK;
}

/* *change is the size of the step, relative to the heights. */
static ps_status_t iterate(statics_t *statics, const psi_grid_t *grid, double *change)
{
    const psi_multigrid_t *multigrid = &statics->multigrid;
    double product, curvature, largest_step = 0, largest = 0;
    PSI_TRY(psi_multigrid_cycle(multigrid, &product));
    PSI_TRY(turn(statics, product, &curvature));
    double length = curvature > 0 ? product / curvature : 0;
    size_t work = 0;
    for (size_t j = 0; j < grid->rows; j++) {
        for (size_t i = j * grid->columns; i < (j + 1) * grid->columns; i++) {
            double step = length * statics->direction[i];
            statics->heights[i] += step;
            multigrid->forces[i] -= length * multigrid->heights[i];
            multigrid->heights[i] = 0;
            largest_step = psi_max(largest_step, fabs(step));
            largest = psi_max(largest, fabs(statics->heights[i]));
        }
        PSI_TRY(psi_poll_work(&work, 8 * grid->columns));
    }
    *change = largest > 0 ? largest_step / largest : 0;
    return PS_OK;
}

static ps_status_t write_solution(statics_t *statics, const psi_grid_t *grid)
{
    psi_multigrid_release(&statics->multigrid);
    statics->multigrid = (psi_multigrid_t){0};
    psi_engine_t *solution = &statics->solution;
    PSI_TRY(psi_engine_allocate(solution, grid, PS_FLOAT64));
    double unit = statics->force_unit / statics->tension_unit;
    for (size_t j = 0; j < grid->rows; j++) {
        double *row = statics->heights + j * grid->columns;
        for (size_t i = 0; i < grid->columns; i++)
            row[i] *= unit;
        if (!psi_engine_write(solution, solution->arrays.current, j, 0, grid->columns, row))
            return overflowed();
        PSI_TRY(psi_poll_round(j));
    }
    return PS_OK;
}

static ps_status_t converge(ps_membrane_t *membrane)
{
    statics_t *statics = membrane->statics;
    for (;;) {
        double change;
        PSI_TRY(iterate(statics, &membrane->grid, &change));
        if (change <= tolerance)
            return write_solution(statics, &membrane->grid);
        if (++statics->iterations == MAX_ITERATIONS)
            return psi_fail(PS_ECONVERGE,
                            "the static shape did not converge: it still changed by %.2g of its "
                            "size after %d iterations",
                            change, MAX_ITERATIONS);
        statics->fraction = fmax(statics->fraction, log(change) / log(tolerance));
        PSI_TRY(psi_progress_report(&membrane->progress, statics->fraction));
    }
}

static ps_status_t solve(ps_membrane_t *membrane, psi_loads_fn fill, const void *context)
{
    double *loads = psi_allocate(psi_grid_free_nodes(&membrane->grid), sizeof *loads);
    if (!loads)
        return PS_ENOMEM;
    ps_status_t status = fill(membrane, context, loads);
    if (status != PS_OK) {
        free(loads);
        return status;
    }
    PSI_TRY(prepare(membrane, loads));
    return converge(membrane);
}

ps_status_t psi_solve_statics(ps_membrane_t *membrane, psi_loads_fn fill, const void *context,
                              const psi_engine_t **solution)
{
    PSI_WATCH(&membrane->progress, PSI_RESUMABLE);
    ps_status_t status = solve(membrane, fill, context);
    if (status == PS_OK)
        *solution = &membrane->statics->solution;
    else if (status < 0)
        psi_forget_statics(membrane);
    return status;
}
