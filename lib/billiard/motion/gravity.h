/* Flight on a parabola. */
#ifndef PSI_BILLIARD_MOTION_GRAVITY_H
#define PSI_BILLIARD_MOTION_GRAVITY_H

#include "billiard/motion/flight.h"

extern const psi_flight_t psi_gravity_flight;

#endif
