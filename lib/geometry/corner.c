#include "geometry/corner.h"
#include "geometry/tolerances.h"

bool psi_corner_admits(const psi_corner_t *corner, psi_point_t direction)
{
    double first = psi_dot(direction, corner->normals[0]);
    double second = psi_dot(direction, corner->normals[1]);
    double least = -PSI_PARALLEL * psi_norm(direction);
    if (corner->reentrant)
        return psi_max(first, second) >= least;
    return psi_dot(direction, corner->bisector) > least &&
           (psi_min(first, second) >= least ||
            fabs(psi_cross(direction, corner->bisector)) <= -least);
}

/* Rounding can break a ring of corners that only nearly coincide, hence the count. */
bool psi_twin_admits(const psi_corner_t *corner, psi_point_t direction)
{
    const psi_corner_t *twin = corner + corner->to_twin;
    for (int tried = 0; twin != corner && tried < 1024; twin += twin->to_twin, tried++)
        if (psi_corner_admits(twin, direction))
            return true;
    return false;
}
