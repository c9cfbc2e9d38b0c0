/* The links of the nodes near a wall.  Positions are in cells, from node (0, 0). */
#ifndef PSI_MEMBRANE_GRID_LINKS_H
#define PSI_MEMBRANE_GRID_LINKS_H

#include "geometry/vec2.h"
#include "membrane/grid/grid.h"

/* A grid laid over a shape. */
typedef struct {
    const psi_grid_t *grid;
    const ps_shape_t *shape;
    psi_rims_t rims;
    double tolerance; /* in cells */
} psi_layout_t;

typedef enum {
    PSI_NODE_OUTSIDE, /* its cell has no part in the shape */
    PSI_NODE_FIXED,   /* it is on or behind a fixed wall */
    PSI_NODE_FREE
} psi_node_state_t;

typedef struct {
    psi_node_state_t state;
    psi_point_t position;
    /* The point of the shape that it stands for: the node itself, unless that is on or beyond a
     * wall.  Where a thin wall divides the cell, only this point's side counts. */
    psi_point_t anchor;
    double cuts[PSI_SIDES]; /* theta, or 0 where no fixed wall cuts the link */
} psi_node_t;

static inline psi_point_t psi_layout_point(const psi_layout_t *layout, psi_point_t cells)
{
    return psi_along((psi_point_t){layout->grid->x, layout->grid->y}, layout->grid->spacing, cells);
}

/* Find a node's state, anchor and cuts. */
ps_status_t psi_locate_node(const psi_layout_t *layout, psi_point_t position, psi_node_t *node);

/* Fill in a run's links for a free node.  Both ends of a link find the same coupling. */
ps_status_t psi_link_node(const psi_layout_t *layout, const psi_node_t *node,
                          const psi_node_t *const neighbors[PSI_SIDES], psi_run_t *run);

#endif
