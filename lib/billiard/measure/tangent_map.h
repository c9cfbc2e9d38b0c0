/* The tangent map: how a small offset between two orbits grows. */
#ifndef PSI_BILLIARD_MEASURE_TANGENT_MAP_H
#define PSI_BILLIARD_MEASURE_TANGENT_MAP_H

#include "billiard/motion/next_hit.h"

/* The offset of a neighbouring orbit at the same time. */
typedef struct {
    psi_point_t position, velocity;
} psi_tangent_t;

psi_tangent_t psi_tangent_after_flight(const psi_table_t *table, psi_tangent_t tangent,
                                       double duration);

/* From just before a mirror collision, on a wall of this curvature, to just after it. */
psi_tangent_t psi_tangent_after_hit(const psi_table_t *table, psi_tangent_t tangent,
                                    const psi_hit_t *hit, double curvature);

/* d(s', p') / d(s, p), by rows, for a flight that leaves `site` with this velocity. */
ps_status_t psi_flight_derivative(const psi_table_t *table, const psi_site_t *site,
                                  psi_point_t velocity, const psi_hit_t *hit, double matrix[4]);

/* A wall that absorbs has a tangent map up to the hit.  A random or unknown law has none. */
static inline bool psi_rule_has_tangent_map(const psi_rule_t *rule)
{
    return !rule->reflection && rule->law != PS_WALL_DIFFUSE;
}

#endif
