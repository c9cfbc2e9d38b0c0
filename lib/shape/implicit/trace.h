/* Tracing the loops of a level set's wall, from seeds: points that are known to lie on it. */
#ifndef PSI_SHAPE_IMPLICIT_TRACE_H
#define PSI_SHAPE_IMPLICIT_TRACE_H

#include "shape/implicit/chain.h"
#include "shape/implicit/piece_grid.h"

typedef struct {
    psi_point_t *items;
    size_t count, capacity;
} psi_points_t;

typedef struct {
    psi_chain_t chain;
    psi_piece_grid_t grid;
    psi_points_t seeds;
    psi_points_t junctions; /* where one chain ran into another, which had passed a narrow mouth */
    size_t next_seed;
} psi_tracer_t;

/* It must be released even if this fails.  `spacing` is that of the grid that gives the seeds. */
ps_status_t psi_tracer_prepare(psi_tracer_t *tracer, const psi_level_set_t *level_set,
                               double spacing);
void psi_tracer_release(psi_tracer_t *tracer);

ps_status_t psi_tracer_add_seed(psi_tracer_t *tracer, psi_point_t seed);

/* Add a seed between two points, if the function has values of opposite sign there. */
ps_status_t psi_tracer_add_crossing(psi_tracer_t *tracer, const psi_point_t ends[2],
                                    const double values[2]);

/* Trace a loop from each new seed that is not on one yet. */
ps_status_t psi_tracer_follow_seeds(psi_tracer_t *tracer);

bool psi_tracer_has_wall_near(const psi_tracer_t *tracer, psi_point_t point, double distance);

/* Give the loops to a shape. */
ps_status_t psi_tracer_finish(const psi_tracer_t *tracer, ps_shape_t *shape);

#endif
