/* The region where a function is >= 0, and single points of its wall. */
#ifndef PSI_SHAPE_IMPLICIT_LEVEL_SET_H
#define PSI_SHAPE_IMPLICIT_LEVEL_SET_H

#include "core/status.h"
#include "geometry/box.h"

#include <physsim/shape.h>

typedef struct {
    ps_boundary_fn function;
    void *user;
    psi_box_t bounds;
    psi_box_t frame;   /* the bounds and a hair more; nothing beyond it is inside */
    double size;       /* the frame's longer side */
    double resolution; /* the least width of what must be found */
} psi_level_set_t;

/* The function's own value, and the same but negative beyond the frame. */
ps_status_t psi_level_set_call(const psi_level_set_t *level_set, psi_point_t point, double *value);
ps_status_t psi_level_set_value(const psi_level_set_t *level_set, psi_point_t point, double *value);

/* The wall between two points at which it has these values, of opposite sign. */
ps_status_t psi_level_set_crossing(const psi_level_set_t *level_set, const psi_point_t ends[2],
                                   const double values[2], psi_point_t *crossing);

/* A psi_offset_fn.  It finds only a wall that has the inside on the side of the normal. */
ps_status_t psi_level_set_offset(const void *level_set, psi_point_t guess, psi_point_t normal,
                                 double step, double reach, double *offset);

/* Go clockwise round a circle, between two angles from `start`, to where it first leaves the
 * inside.  *exit is NaN if it does not. */
ps_status_t psi_level_set_circle(const psi_level_set_t *level_set, psi_point_t center,
                                 psi_point_t start, double from, double to, psi_point_t *exit);

/* Search downhill in |f| for a point of the other sign, in steps of at most `step` along a unit
 * vector or, if that is zero, in all directions.  ends[0] and values[0] are the start, and become
 * the last point of its own sign. */
ps_status_t psi_level_set_descend(const psi_level_set_t *level_set, psi_point_t direction,
                                  double step, psi_point_t ends[2], double values[2],
                                  bool *crossed);

#endif
