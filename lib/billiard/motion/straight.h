/* Flight with no force, and the operations that other flights share with it. */
#ifndef PSI_BILLIARD_MOTION_STRAIGHT_H
#define PSI_BILLIARD_MOTION_STRAIGHT_H

#include "billiard/motion/flight.h"

extern const psi_flight_t psi_straight_flight;

psi_phase_t psi_move_straight(const psi_force_t *force, psi_phase_t start, double elapsed);
double psi_length_at_constant_speed(const psi_force_t *force, psi_point_t velocity, double from,
                                    double to);

/* For a curve whose parameter is the time. */
ps_status_t psi_cast_polynomial(const psi_cast_t *cast, const psi_curve_t *curve,
                                psi_arrival_t *arrival);
double psi_parameter_is_time(const psi_force_t *force, double u);

#endif
