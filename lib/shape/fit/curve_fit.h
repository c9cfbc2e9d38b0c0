/* Fitting pieces to a parametric curve. */
#ifndef PSI_SHAPE_FIT_CURVE_FIT_H
#define PSI_SHAPE_FIT_CURVE_FIT_H

#include "shape/fit/piece_fit.h"

typedef ps_status_t (*psi_point_fn)(const void *context, double t, psi_point_t *point);

typedef struct {
    psi_point_fn point;
    const void *context;
    double from, to;
    double longest_step; /* in t; whatever is far shorter can be missed */
    psi_box_t box;       /* of the whole shape, roughly */
    int32_t wall;
} psi_parametric_t;

/* Add pieces from `start` to `end`, which stand for the curve's own ends.  Where the curve has a
 * corner, two of them meet. */
ps_status_t psi_shape_add_curve(ps_shape_t *shape, const psi_parametric_t *curve, psi_point_t start,
                                psi_point_t end);

/* The same for a cubic Bezier curve. */
ps_status_t psi_shape_add_bezier(ps_shape_t *shape, const psi_point_t points[4], psi_box_t box,
                                 int32_t wall);

#endif
