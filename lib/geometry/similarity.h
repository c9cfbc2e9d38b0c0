/* Maps of the plane that move, turn and scale. */
#ifndef PSI_GEOMETRY_SIMILARITY_H
#define PSI_GEOMETRY_SIMILARITY_H

#include "geometry/vec2.h"

/* p -> to + factor (p - from), in complex numbers. */
typedef struct {
    psi_point_t from, to, factor;
} psi_similarity_t;

static inline psi_point_t psi_map(const psi_similarity_t *map, psi_point_t point)
{
    return psi_add(map->to, psi_multiply(map->factor, psi_subtract(point, map->from)));
}

#endif
