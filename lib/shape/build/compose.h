/* Intersecting and uniting shapes, and cutting them out of each other. */
#ifndef PSI_SHAPE_BUILD_COMPOSE_H
#define PSI_SHAPE_BUILD_COMPOSE_H

#include "shape/build/operands.h"

/* PS_EINVAL unless this can be an operand. */
ps_status_t psi_check_operand(const ps_shape_t *operand, size_t number);

typedef struct {
    const ps_shape_t *base;
    size_t count;
    const ps_shape_t *const *others;
    psi_use_t use; /* of the others */
} psi_composition_t;

/* A psi_fill_fn for a psi_composition_t. */
ps_status_t psi_fill_composition(ps_shape_t *shape, const void *recipe);

typedef struct {
    const ps_shape_t *base;
    size_t count;
    const double *discs; /* rows of (x, y, radius) */
} psi_discs_t;

/* A psi_fill_fn for a psi_discs_t. */
ps_status_t psi_fill_with_discs(ps_shape_t *shape, const void *recipe);

#endif
