/* Arc length along a shape's boundary, in both directions.  On a callback's wall the point and the
 * normal are exact, and the arc length is good to about nine digits. */
#ifndef PSI_SHAPE_QUERY_BOUNDARY_H
#define PSI_SHAPE_QUERY_BOUNDARY_H

#include "core/status.h"
#include "geometry/piece.h"

#include <physsim/shape.h>

/* A point of the boundary.  In a periodic shape it is on the disc of cell (0, 0). */
typedef struct {
    psi_point_t point;
    psi_point_t normal; /* a unit vector into the shape; the tangent is psi_right(normal) */
    int32_t wall;
    int32_t piece, level_set; /* one says what it lies on, and the other is PSI_NONE */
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

/* The mean point of the boundary, less the middle of the bounds.  An ellipse is weighted by
 * eccentric angle. */
psi_point_t psi_boundary_centroid(const ps_shape_t *shape);

/* The pieces of a shape without callbacks.  Those of the boundary come first, and then the plugs.
 */
typedef struct {
    const psi_piece_t *items;
    size_t boundary_count, count;
} psi_pieces_t;

psi_pieces_t psi_boundary_pieces(const ps_shape_t *shape);

/* The larger zone of the corners at the ends of one of those pieces, or 0. */
double psi_boundary_corner_zone(const ps_shape_t *shape, const psi_piece_t *piece);

#endif
