/* Arc length along a shape's boundary, in both directions.  On a callback's wall the point and the
 * normal are exact, and the arc length is good to about nine digits. */
#ifndef PSI_SHAPE_QUERY_BOUNDARY_H
#define PSI_SHAPE_QUERY_BOUNDARY_H

#include "shape/model.h"

/* A point of the boundary.  In a periodic shape it is on the disc of cell (0, 0). */
typedef struct {
    psi_point_t point;
    psi_point_t normal; /* a unit vector into the shape; the tangent is psi_right(normal) */
    int32_t wall;
    int32_t piece, field; /* one says what it lies on, and the other is PSI_NONE */
} psi_site_t;

/* The site at an arc length from 0 to the perimeter.  A joint belongs to the wall that leaves it.
 */
ps_status_t psi_boundary_site(const ps_shape_t *shape, double length, psi_site_t *site);

/* The arc length of a site.  On a feature of a callback that its outline missed, it is that of the
 * nearest point of the outline. */
double psi_boundary_length(const ps_shape_t *shape, const psi_site_t *site);

/* Positive where the wall focuses, as the inside of a circle does. */
ps_status_t psi_boundary_curvature(const ps_shape_t *shape, const psi_site_t *site,
                                   double *curvature);

/* The distance from a point to a piece.  To an ellipse it is an upper bound, exact on the piece. */
double psi_piece_distance(const psi_piece_t *piece, psi_point_t point);

#endif
