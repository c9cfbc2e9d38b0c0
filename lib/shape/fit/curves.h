/* Shapes within a curve that a function gives. */
#ifndef PSI_SHAPE_FIT_CURVES_H
#define PSI_SHAPE_FIT_CURVES_H

#include "shape/model.h"

typedef struct {
    ps_radius_fn radius;
    void *user;
    psi_point_t center;
    ps_status_t failure; /* if the radius is not finite */
} psi_polar_t;

/* A psi_fill_fn for a psi_polar_t. */
ps_status_t psi_fill_polar(ps_shape_t *shape, const void *recipe);

#endif
