/* The walls near a point. */
#ifndef PSI_SHAPE_QUERY_NEARBY_H
#define PSI_SHAPE_QUERY_NEARBY_H

#include "shape/query/boundary.h"

/* The wall that a row (x, y, vx, vy) is on, or PS_EINVAL.  Of two that meet there, it prefers one
 * that the velocity leaves. */
ps_status_t psi_shape_locate(const ps_shape_t *shape, const double row[4], psi_site_t *site);

/* Whether a wall is within some roundings of the point.  If so, give its
 * site. */
bool psi_shape_find_exact_wall(const ps_shape_t *shape, psi_point_t point, psi_site_t *site);

/* Whether a disc reaches one wall or, if `wall` is negative, any. */
bool psi_disc_reaches_wall(const ps_shape_t *shape, psi_point_t center, double radius,
                           int64_t wall);

/* Visit every wall that a disc may reach, perhaps more than once. */
typedef void (*psi_wall_fn)(void *context, size_t wall);
void psi_visit_walls_near(const ps_shape_t *shape, psi_point_t center, double radius,
                          psi_wall_fn visit, void *context);

/* Inside a shape, or no further behind a wall than a particle may rest in a
 * corner. */
bool psi_shape_nearly_holds(const ps_shape_t *shape, psi_point_t point);

/* Move a point of a periodic shape into cell (0, 0), and return the cell that it was in. */
psi_point_t psi_shape_fold(const ps_shape_t *shape, psi_point_t *point);

#endif
