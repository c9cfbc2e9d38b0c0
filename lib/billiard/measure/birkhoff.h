/* Between particles on a wall and their Birkhoff coordinates (s, p). */
#ifndef PSI_BILLIARD_MEASURE_BIRKHOFF_H
#define PSI_BILLIARD_MEASURE_BIRKHOFF_H

#include "shape/query/boundary.h"

typedef struct {
    double s, p;
} psi_birkhoff_t;

/* With 0 <= s < perimeter and |p| <= 1.  A particle at rest has p = 0. */
psi_birkhoff_t psi_birkhoff_at(const ps_shape_t *shape, const psi_site_t *site,
                               psi_point_t velocity);

/* The row (x, y, vx, vy) that leaves the boundary.  s is any finite number. */
ps_status_t psi_birkhoff_particle(const ps_shape_t *shape, psi_birkhoff_t place, double speed,
                                  double row[4]);

#endif
