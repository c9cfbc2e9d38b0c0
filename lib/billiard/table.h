/* All that decides how a particle moves: the shape, the force, the walls' laws and the seed.  Any
 * number of threads may read a table at once. */
#ifndef PSI_BILLIARD_TABLE_H
#define PSI_BILLIARD_TABLE_H

#include "billiard/motion/flight.h"
#include "core/random.h"
#include "core/time_slice.h"

#include <physsim/billiard.h>

enum {
    PSI_MAX_HOLES = 4096
};

typedef struct psi_wall_law psi_wall_law_t;

typedef struct {
    const psi_wall_law_t *law;
    double parameter; /* a coefficient of restitution, or the index here over that beyond */
    bool has_hole;
    ps_reflection_fn reflection; /* for the law that calls one; otherwise NULL */
    void *user;
} psi_rule_t;

typedef struct {
    int64_t wall;
    psi_point_t center;
    double width;
} psi_hole_t;

typedef struct {
    uint32_t hole, next;
} psi_hole_link_t;

/* Each cell is 0, or leads to a list of the holes that may reach it.  Links count from 1. */
typedef struct {
    psi_point_t low, scale;
    int lines; /* of columns and of rows */
    uint32_t *cells, wide;
    psi_hole_link_t *links;
    size_t link_count, link_capacity;
    psi_box_t reach; /* of all holes */
} psi_hole_grid_t;

typedef struct psi_fast_plan psi_fast_plan_t;

typedef struct {
    ps_shape_t *shape;
    psi_shape_summary_t summary;
    psi_force_t force;
    psi_rule_t *rules; /* one for each wall */
    psi_hole_t *holes;
    size_t hole_count, hole_capacity;
    psi_hole_grid_t hole_grid;
    uint64_t seed, first_index;
    psi_fast_plan_t *fast; /* the shape as the kernels see it, or NULL if they cannot */
    bool is_fast;          /* they can, and take this kind of flight */
    bool *plain;           /* for each wall: it is a mirror with no hole */
    size_t other_laws;     /* the walls that are not mirrors */
    size_t callbacks;      /* the walls that have one */
} psi_table_t;

/* Draw number `draw` of the start of particle `index`, which counts from 0 in this ensemble.  It is
 * uniform on (0, 1), and no wall law uses it. */
static inline double psi_start_draw(const psi_table_t *table, size_t index, uint64_t draw)
{
    return psi_random_uniform(table->seed, table->first_index + index, UINT64_C(1) << 63 | draw);
}

/* The work in a collision outside the kernels, where one of their steps counts 1.  A callback, or a
 * flight through a lattice, can take any time. */
static inline long psi_collision_cost(const psi_table_t *table)
{
    if (table->callbacks > 0)
        return PSI_WORK_BETWEEN_READINGS;
    return table->summary.is_periodic ? 128 : 8;
}

#endif
