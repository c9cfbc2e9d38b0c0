/* Fitting circular arcs to a callback's wall. */
#ifndef PSI_SHAPE_IMPLICIT_ARC_FIT_H
#define PSI_SHAPE_IMPLICIT_ARC_FIT_H

#include "shape/model.h"

/* How far an arc may stray from the wall, as a share of the level set's size. */
#define PSI_TRACING_ERROR 0x1p-27

typedef struct {
    psi_point_t point;
    bool along_frame; /* the way here from the station before follows the frame, not the wall */
} psi_station_t;

/* The piece of level set 0 through three points, the second about halfway between the others. */
psi_piece_t psi_traced_arc(psi_point_t start, psi_point_t middle, psi_point_t end);

/* Add a loop through these points of the wall of a shape's only level set.  It changes the array.
 */
ps_status_t psi_shape_fit_loop(ps_shape_t *shape, size_t count, psi_station_t *stations);

#endif
