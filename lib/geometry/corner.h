/* The joints of a boundary at which the normal jumps. */
#ifndef PSI_GEOMETRY_CORNER_H
#define PSI_GEOMETRY_CORNER_H

#include "shape/model.h"

/* The angle in [-pi, pi] by which the boundary turns left from one piece to the next.  At a cusp it
 * is pi if the shape lies between the two, and -pi if it lies around them. */
double psi_joint_turn(const psi_piece_t *before, const psi_piece_t *after);

/* List the corners, tell the pieces of them, and plug the sharp ones. */
ps_status_t psi_shape_find_corners(ps_shape_t *shape);

/* Link the corners that meet where two walls touch.  It needs the shape's index. */
ps_status_t psi_shape_link_corners(ps_shape_t *shape);

/* Whether a direction leads from a corner into the shape, and the same for any of its twins. */
bool psi_corner_admits(const psi_corner_t *corner, psi_point_t direction);
bool psi_twin_admits(const psi_corner_t *corner, psi_point_t direction);

/* The corner of a piece whose zone holds the point, or NULL. */
static inline const psi_corner_t *psi_corner_at(const ps_shape_t *shape, const psi_piece_t *piece,
                                                psi_point_t point)
{
    for (int end = 0; end < 2; end++) {
        if (piece->corners[end] == PSI_NONE)
            continue;
        const psi_corner_t *corner = &shape->corners[piece->corners[end]];
        if (psi_is_near(point, corner->point, corner->zone))
            return corner;
    }
    return NULL;
}

#endif
