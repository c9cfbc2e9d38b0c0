/* Where a flight meets a wall. */
#ifndef PSI_SHAPE_RAYCAST_LANDING_H
#define PSI_SHAPE_RAYCAST_LANDING_H

#include "geometry/corner.h"
#include "shape/query/boundary.h"

typedef struct {
    double u; /* the curve's parameter, or INFINITY if nothing was hit */
    psi_site_t site;
    const psi_corner_t *corner; /* or NULL */
    psi_point_t cell;           /* of the copy that was hit, in a periodic shape */
} psi_landing_t;

#endif
