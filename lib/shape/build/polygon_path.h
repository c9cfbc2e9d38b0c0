/* Closed paths of segments and arcs. */
#ifndef PSI_SHAPE_BUILD_POLYGON_PATH_H
#define PSI_SHAPE_BUILD_POLYGON_PATH_H

#include "shape/model.h"

typedef struct {
    size_t count;
    const double *vertices; /* rows of (x, y) */
    const double *turns;    /* NULL for a polygon */
} psi_path_t;

/* A psi_fill_fn for a psi_path_t. */
ps_status_t psi_fill_path(ps_shape_t *shape, const void *recipe);

#endif
