/* Between particles on a wall and their Birkhoff coordinates (s, p). */
#ifndef PSI_BILLIARD_MEASURE_BIRKHOFF_H
#define PSI_BILLIARD_MEASURE_BIRKHOFF_H

#include "shape/query/boundary.h"

typedef struct {
    double s, p;
} psi_birkhoff_t;

/* With 0 <= s < perimeter and |p| <= 1.  A particle at rest has p = 0. */
static inline psi_birkhoff_t psi_birkhoff_at(double length, double perimeter, psi_point_t normal,
                                             psi_point_t velocity)
{
    double s = psi_max(length, 0), speed = psi_norm(velocity);
    double p = speed > 0 ? psi_dot(velocity, psi_right(normal)) / speed : 0;
    return (psi_birkhoff_t){s < perimeter ? s : nextafter(perimeter, 0),
                            psi_max(-1, psi_min(p, 1))};
}

static inline psi_point_t psi_birkhoff_direction(psi_point_t normal, double p)
{
    return psi_along(psi_scale(p, psi_right(normal)), sqrt((1 - p) * (1 + p)), normal);
}

/* The row (x, y, vx, vy) that leaves the boundary.  s is any finite number. */
ps_status_t psi_birkhoff_particle(const ps_shape_t *shape, psi_birkhoff_t place, double speed,
                                  double row[4]);

#endif
