/* Angles, by arithmetic alone.  The last bit of libm's functions depends on the processor, and
 * neither a shape nor a random start may. */
#ifndef PSI_GEOMETRY_ANGLE_H
#define PSI_GEOMETRY_ANGLE_H

#include "geometry/vec2.h"

#define PSI_PI 3.14159265358979323846
#define PSI_TURN (2 * PSI_PI)

/* (cos, sin) of a share of a whole turn, exact at the quarters. */
psi_point_t psi_direction_of_turns(double turns);

static inline psi_point_t psi_direction(double angle)
{
    return psi_direction_of_turns(angle / PSI_TURN);
}

/* atan2(y, x). */
double psi_angle(psi_point_t direction);

#endif
