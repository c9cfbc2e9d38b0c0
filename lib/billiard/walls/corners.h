/* The rule at a corner: the velocity is reversed. */
#ifndef PSI_BILLIARD_WALLS_CORNERS_H
#define PSI_BILLIARD_WALLS_CORNERS_H

#include "billiard/motion/hit.h"

/* Set hit->mirrored, for a flight from `start`.  It may move the hit onto the vertex. */
void psi_reflect_at_corner(const psi_table_t *table, psi_point_t start, psi_hit_t *hit);

/* Whether a corner reflects as a flat wall across its bisector would.  Others send particles back.
 */
bool psi_corner_is_mirror(const psi_corner_t *corner);

#endif
