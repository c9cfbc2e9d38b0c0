/* The free nodes of a shape, stored as runs along the rows.
 *
 * A link that the rim cuts at the fraction theta adds 1 / theta, not 1, to its node's diagonal
 * (Gibou, Fedkiw, Cheng and Kang, J. Comput. Phys. 176, 2002).  The node's mass grows in the same
 * ratio, which keeps the rectangle's time step however small theta is.
 *
 * At a free rim a link is weighted by its aperture: the fraction of the cell face that it crosses
 * which lies in the shape.  The mass again follows the diagonal, so the step is the same. */
#ifndef PSI_MEMBRANE_GRID_GRID_H
#define PSI_MEMBRANE_GRID_GRID_H

#include "core/status.h"

#include <physsim/membrane.h>

#include <stdbool.h>

/* The links of a node.  The opposite of a side is side ^ 1. */
enum {
    PSI_WEST,
    PSI_EAST,
    PSI_SOUTH,
    PSI_NORTH,
    PSI_SIDES
};

/* Adjacent free nodes with the same links. */
typedef struct {
    uint32_t start, end;             /* columns; the end is not included */
    double links_x, links_y;         /* the sums of aperture / theta: both 2 away from the rim */
    double couplings[PSI_SIDES];     /* the aperture, or 0 where a wall parts two free nodes */
    double apertures_x, apertures_y; /* their sums */
    double absorbing_x, absorbing_y; /* an absorbing rim's length times its normal, in cells */
    double mass, area;               /* relative to an interior node's */
    double absorption;               /* the rim's impedance over the mass, in the same manner */
} psi_run_t;

static inline psi_run_t psi_interior_run(uint32_t start, uint32_t end)
{
    return (psi_run_t){.start = start,
                       .end = end,
                       .links_x = 2,
                       .links_y = 2,
                       .couplings = {1, 1, 1, 1},
                       .apertures_x = 2,
                       .apertures_y = 2};
}

/* The kind of each wall, or one kind for all. */
typedef struct {
    size_t count;
    const ps_rim_t *kinds;
} psi_rims_t;

static inline ps_rim_t psi_rim_of_wall(psi_rims_t rims, size_t wall)
{
    return rims.kinds[wall < rims.count ? wall : 0];
}

typedef struct {
    size_t first_run;
    size_t first_node; /* the number of free nodes in the rows before */
} psi_grid_row_t;

typedef struct {
    double x, y, spacing; /* of node (0, 0) */
    size_t columns, rows; /* the first and last of each hold no free node */
    psi_grid_row_t *row;  /* rows + 1 of them */
    psi_run_t *runs;
    double tension_ratio; /* that the masses are for */
    bool has_free_rim;    /* or an absorbing one */
} psi_grid_t;

#define PSI_FOR_EACH_RUN(run, grid, j)                                     \
    for (const psi_run_t *(run) = (grid)->runs + (grid)->row[j].first_run; \
         (run) < (grid)->runs + (grid)->row[(j) + 1].first_run; (run)++)

static inline size_t psi_grid_free_nodes(const psi_grid_t *grid)
{
    return grid->row[grid->rows].first_node;
}

static inline size_t psi_grid_size(const psi_grid_t *grid)
{
    return grid->columns * grid->rows;
}

static inline double psi_grid_x(const psi_grid_t *grid, size_t column)
{
    return grid->x + (double)column * grid->spacing;
}

static inline double psi_grid_y(const psi_grid_t *grid, size_t row)
{
    return grid->y + (double)row * grid->spacing;
}

/* A node so near the rim that moving it takes a force that depends on the grid's offset. */
static inline bool psi_run_is_heavy(const psi_run_t *run)
{
    return run->links_x + run->links_y > 2 * (run->apertures_x + run->apertures_y);
}

/* Whether a run is like the interior but for its diagonal. */
static inline bool psi_run_is_fully_coupled(const psi_run_t *run)
{
    const double *couplings = run->couplings;
    return couplings[0] == 1 && couplings[1] == 1 && couplings[2] == 1 && couplings[3] == 1;
}

static inline bool psi_run_is_interior(const psi_run_t *run)
{
    return run->links_x == 2 && run->links_y == 2 && psi_run_is_fully_coupled(run);
}

/* Choose the origin and the size.  This is quick, and allocates nothing.  Nodes on and beyond a
 * free rim move, so that takes a margin of one node all round. */
ps_status_t psi_grid_measure(psi_grid_t *grid, const ps_shape_t *shape, double spacing,
                             bool has_free_rim);

/* Runs are appended in order, and each row but the first and the last is ended. */
typedef struct {
    psi_grid_t *grid;
    size_t run_count, run_capacity, node_count;
} psi_grid_builder_t;

ps_status_t psi_grid_append(psi_grid_builder_t *builder, size_t row, const psi_run_t *run);
void psi_grid_end_row(psi_grid_builder_t *builder, size_t row);

void psi_grid_release(psi_grid_t *grid);

/* The mean of two sums over links, along x and along y, weighted as the tensions are. */
double psi_mean_of_links(double along_x, double along_y, double tension_ratio);

/* Set the masses, areas and absorptions for the ratio Ty / Tx. */
void psi_grid_set_masses(psi_grid_t *grid, double tension_ratio);

/* The distance, in cells, within which rounding cannot tell a node from the rim. */
double psi_grid_tolerance(const psi_grid_t *grid);

/* The number of a free node in a run of a row. */
size_t psi_grid_number(const psi_grid_t *grid, size_t row, const psi_run_t *run, size_t column);

/* Spread one row of an array of all the free nodes over its full width. */
void psi_grid_unpack_row(const psi_grid_t *grid, size_t row, const double *packed, double *full);

#endif
