/* The tangent map: how a small offset between two orbits grows at a collision. */
#ifndef PSI_BILLIARD_MEASURE_TANGENT_MAP_H
#define PSI_BILLIARD_MEASURE_TANGENT_MAP_H

#include "billiard/motion/hit.h"

/* From just before a mirror collision, on a wall of this curvature, to just after it. */
psi_phase_t psi_tangent_after_hit(const psi_table_t *table, psi_phase_t tangent,
                                  const psi_hit_t *hit, double curvature);

/* d(s', p') / d(s, p), by rows, for a flight that leaves `site` with this velocity. */
ps_status_t psi_flight_derivative(const psi_table_t *table, const psi_site_t *site,
                                  psi_point_t velocity, const psi_hit_t *hit, double matrix[4]);

#endif
