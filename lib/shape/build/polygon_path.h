/* Closed paths of segments, arcs and Bezier curves. */
#ifndef PSI_SHAPE_BUILD_POLYGON_PATH_H
#define PSI_SHAPE_BUILD_POLYGON_PATH_H

#include "shape/model.h"

typedef struct {
    size_t count;
    const double *vertices; /* rows of (x, y) */
    const double *turns;    /* NULL for a polygon */
    const double *controls; /* rows of (x1, y1, x2, y2), or NULL */
} psi_path_t;

/* A psi_fill_fn for a psi_path_t. */
ps_status_t psi_fill_path(ps_shape_t *shape, const void *recipe);

/* Check the caller's rows of (x, y), and find their box. */
ps_status_t psi_read_points(const char *name, size_t count, const double *rows, psi_box_t *box);

/* Make a shape's pieces one anticlockwise loop, unless they cross or touch each other. */
ps_status_t psi_shape_close_loop(ps_shape_t *shape);

#endif
