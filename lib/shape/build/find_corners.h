/* Finding the joints of a boundary at which the normal jumps. */
#ifndef PSI_SHAPE_BUILD_FIND_CORNERS_H
#define PSI_SHAPE_BUILD_FIND_CORNERS_H

#include "shape/model.h"

/* The angle in [-pi, pi] by which the boundary turns left from one piece to the next.  At a cusp it
 * is pi if the shape lies between the two, and -pi if it lies around them. */
double psi_joint_turn(const psi_piece_t *before, const psi_piece_t *after);

/* List the corners, tell the pieces of them, and plug the sharp ones. */
ps_status_t psi_shape_find_corners(ps_shape_t *shape);

/* Link the corners that meet where two walls touch.  It needs the shape's index. */
ps_status_t psi_shape_link_corners(ps_shape_t *shape);

#endif
