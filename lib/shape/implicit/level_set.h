/* A wall given by a callback, placed in the plane. */
#ifndef PSI_SHAPE_IMPLICIT_LEVEL_SET_H
#define PSI_SHAPE_IMPLICIT_LEVEL_SET_H

#include "core/status.h"
#include "geometry/box.h"
#include "geometry/similarity.h"

#include <physsim/shape.h>

typedef struct psi_level_set {
    ps_boundary_fn function;
    ps_gradient_fn gradient; /* may be NULL */
    void *user;
    psi_similarity_t to_own; /* from the plane to the callback's own coordinates */
    psi_box_t frame;         /* its bounds and a hair more, in those coordinates */
    /* The rest is measured in the plane. */
    psi_box_t box;
    double size, resolution, rounding;
    double weight;        /* a power of two that makes values about 1; negative if it is cut out */
    double hessian_bound; /* of the callback before weighting, or INFINITY */
    int32_t wall;
    bool has_corners; /* it meets another wall, or has a cusp */
    bool jumps;       /* it is not continuous at its wall, so it has no normal */
} psi_level_set_t;

/* The callback's own value, and the weighted one, which is positive on the shape's side. */
ps_status_t psi_level_set_call(const psi_level_set_t *level_set, psi_point_t point, double *value);
ps_status_t psi_level_set_value(const psi_level_set_t *level_set, psi_point_t point, double *value);

/* Of the weighted value. */
ps_status_t psi_level_set_gradient(const psi_level_set_t *level_set, psi_point_t point,
                                   psi_point_t *gradient);

/* Positive where the wall focuses.  It is good to about nine digits with a gradient, and seven
 * without. */
ps_status_t psi_level_set_curvature(const psi_level_set_t *level_set, psi_point_t point,
                                    double *curvature);

/* The wall between a point inside and one outside, given the callback's own values there.
 * *jumps tells whether it changed there by a step. */
ps_status_t psi_level_set_crossing(const psi_level_set_t *level_set, const psi_point_t ends[2],
                                   const double values[2], psi_point_t *crossing, bool *jumps);

/* Move *point to the wall along a unit normal that points to the shape's side, if the wall is
 * within `reach`.  `found` may be NULL. */
ps_status_t psi_level_set_project(const psi_level_set_t *level_set, psi_point_t normal,
                                  double reach, psi_point_t *point, bool *found);

#endif
