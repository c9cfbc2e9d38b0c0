/* A joint of a boundary at which the normal jumps. */
#ifndef PSI_GEOMETRY_CORNER_H
#define PSI_GEOMETRY_CORNER_H

#include "geometry/vec2.h"

#include <stdint.h>

typedef struct {
    psi_point_t point;
    psi_point_t normals[2]; /* of the wall that arrives and the one that leaves */
    psi_point_t bisector;   /* a unit vector into the shape */
    double zone;            /* this near the point, the two walls cannot be told apart */
    bool reentrant;         /* the shape's angle is more than a half turn */
    int32_t to_twin; /* in the list, to the next corner at the same point, round a ring; or 0 */
} psi_corner_t;

/* Whether a direction leads from a corner into the shape, and the same for any of its twins. */
bool psi_corner_admits(const psi_corner_t *corner, psi_point_t direction);
bool psi_twin_admits(const psi_corner_t *corner, psi_point_t direction);

#endif
