/* Intersecting shapes, and cutting them out of each other. */
#ifndef PSI_SHAPE_BUILD_COMPOSE_H
#define PSI_SHAPE_BUILD_COMPOSE_H

#include "shape/model.h"

typedef struct {
    const ps_shape_t *base;
    size_t count;
    const double *discs; /* rows of (x, y, radius) */
} psi_discs_t;

/* A psi_fill_fn for a psi_discs_t. */
ps_status_t psi_fill_with_discs(ps_shape_t *shape, const void *recipe);

#endif
