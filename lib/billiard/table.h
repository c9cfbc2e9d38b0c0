/* All that decides how a particle moves: the shape, the force, the walls' laws and the seed.  Any
 * number of threads may read a table at once. */
#ifndef PSI_BILLIARD_TABLE_H
#define PSI_BILLIARD_TABLE_H

#include "shape/model.h"

#include <physsim/billiard.h>

enum {
    PSI_MAX_HOLES = 4096
};

typedef struct {
    ps_wall_law_t law;
    bool has_hole;
    ps_reflection_fn reflection; /* if not NULL, it overrides the law */
    void *user;
} psi_rule_t;

typedef struct {
    int64_t wall;
    psi_point_t center;
    double width;
} psi_hole_t;

typedef struct psi_quick psi_quick_t;

typedef struct {
    ps_shape_t *shape;
    double omega;
    psi_point_t gravity;
    psi_rule_t *rules; /* one for each wall */
    psi_hole_t *holes;
    size_t hole_count, hole_capacity;
    uint64_t seed, first_index;
    psi_quick_t *quick;   /* the shape as the kernels see it, or NULL if they cannot */
    bool *plain;          /* for each wall: it is a mirror with no hole */
    size_t special_walls; /* that are not */
    bool calls_back;      /* some wall has a reflection callback */
} psi_table_t;

/* Release a table after either of these, even if it failed.  A copy outlives its original. */
ps_status_t psi_table_create(psi_table_t *table, const ps_shape_t *shape);
ps_status_t psi_table_copy(psi_table_t *table, const psi_table_t *original);
void psi_table_release(psi_table_t *table);

/* Call this after changing the rules of walls `first` to `end` - 1. */
void psi_table_review_rules(psi_table_t *table, size_t first, size_t end);

static inline bool psi_table_has_gravity(const psi_table_t *table)
{
    return table->gravity.x != 0 || table->gravity.y != 0;
}

static inline bool psi_table_is_quick(const psi_table_t *table)
{
    return table->quick && table->omega == 0 && !psi_table_has_gravity(table);
}

static inline bool psi_table_has_callbacks(const psi_table_t *table)
{
    return table->calls_back || table->shape->field_count > 0;
}

/* Draw number `draw` of the start of particle `index`, which counts from 0 in this ensemble.  It is
 * uniform on (0, 1), and no wall law uses it. */
double psi_start_draw(const psi_table_t *table, size_t index, uint64_t draw);

#endif
