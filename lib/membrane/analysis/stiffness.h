/* K as arrays over a whole grid, whose first and last rows and columns hold no free node. */
#ifndef PSI_MEMBRANE_ANALYSIS_STIFFNESS_H
#define PSI_MEMBRANE_ANALYSIS_STIFFNESS_H

#include "membrane/grid/grid.h"

typedef struct {
    size_t columns, rows;
    double *diagonal;     /* 0 at a node that is not free */
    double *east, *north; /* minus the entries that join a node to those free neighbours */
} psi_stiffness_t;

/* Release it whether or not these succeed.  The first leaves every entry zero. */
ps_status_t psi_stiffness_allocate(psi_stiffness_t *stiffness, size_t columns, size_t rows);
ps_status_t psi_stiffness_create(psi_stiffness_t *stiffness, const psi_grid_t *grid,
                                 double tension_x, double tension_y);
void psi_stiffness_release(psi_stiffness_t *stiffness);

/* The force of its neighbours on node i. */
static inline double psi_stiffness_pull(const psi_stiffness_t *stiffness, const double *u, size_t i)
{
    size_t up = stiffness->columns;
    return (stiffness->east[i - 1] * u[i - 1] + stiffness->east[i] * u[i + 1]) +
           (stiffness->north[i - up] * u[i - up] + stiffness->north[i] * u[i + up]);
}

/* The part of a node's diagonal that ties it to fixed walls. */
static inline double psi_stiffness_anchor(const psi_stiffness_t *stiffness, size_t i)
{
    return stiffness->diagonal[i] -
           ((stiffness->east[i - 1] + stiffness->east[i]) +
            (stiffness->north[i - stiffness->columns] + stiffness->north[i]));
}

#endif
