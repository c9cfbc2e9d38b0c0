/* Arc length along a shape's boundary, in both directions. */
#ifndef PSI_SHAPE_QUERY_BOUNDARY_H
#define PSI_SHAPE_QUERY_BOUNDARY_H

#include "core/status.h"
#include "geometry/piece.h"

#include <physsim/shape.h>

/* A point of the boundary.  In a periodic shape it is on the copy of the wall that is listed. */
typedef struct {
    psi_point_t point;
    psi_point_t normal; /* a unit vector into the shape; the tangent is psi_right(normal) */
    int32_t wall, piece;
} psi_site_t;

/* The site at an arc length from 0 to the perimeter.  A joint belongs to the wall that leaves it.
 */
ps_status_t psi_boundary_site(const ps_shape_t *shape, double length, psi_site_t *site);

/* The arc length of a site. */
double psi_boundary_length(const ps_shape_t *shape, const psi_site_t *site);

/* Positive where the wall focuses, as the inside of a circle does. */
ps_status_t psi_boundary_curvature(const ps_shape_t *shape, const psi_site_t *site,
                                   double *curvature);

/* The mean point of the boundary, less the middle of the bounds.  An ellipse is weighted by
 * eccentric angle. */
psi_point_t psi_boundary_centroid(const ps_shape_t *shape);

/* The pieces of the boundary come first, and then the plugs. */
typedef struct {
    const psi_piece_t *items;
    size_t boundary_count, count;
} psi_pieces_t;

psi_pieces_t psi_boundary_pieces(const ps_shape_t *shape);

/* The larger zone of the corners at the ends of one of those pieces, or 0. */
double psi_boundary_corner_zone(const ps_shape_t *shape, const psi_piece_t *piece);

/* The other face of a two-sided wall, or PSI_NONE. */
int32_t psi_wall_behind(const ps_shape_t *shape, int32_t wall);

#endif
