/* Shapes given by a function of position. */
#ifndef PSI_SHAPE_IMPLICIT_CREATE_H
#define PSI_SHAPE_IMPLICIT_CREATE_H

#include "shape/implicit/subdivide.h"

typedef struct {
    ps_boundary_fn function;
    void *user;
    const double *bounds;
    double resolution;
    psi_certify_fn certify; /* NULL if nothing is known of the function */
    const void *context;
} psi_implicit_t;

/* A psi_fill_fn for a psi_implicit_t. */
ps_status_t psi_fill_implicit(ps_shape_t *shape, const void *recipe);

#endif
