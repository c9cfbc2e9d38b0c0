/* Flight on a circle: dv/dt = omega (-vy, vx). */
#ifndef PSI_BILLIARD_MOTION_MAGNETIC_H
#define PSI_BILLIARD_MOTION_MAGNETIC_H

#include "billiard/motion/flight.h"

extern const psi_flight_t psi_magnetic_flight;

#endif
