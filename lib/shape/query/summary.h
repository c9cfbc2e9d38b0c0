/* The measures of a shape that its users need at every step. */
#ifndef PSI_SHAPE_QUERY_SUMMARY_H
#define PSI_SHAPE_QUERY_SUMMARY_H

#include "geometry/lattice.h"
#include "geometry/tolerances.h"
#include "shape/limits.h"

#include <physsim/shape.h>

typedef struct {
    psi_box_t bounds;
    double size;      /* the longer side of the bounds */
    double tolerance; /* the distance that counts as zero */
    double area, perimeter;
    size_t wall_count;
    psi_lattice_t lattice; /* its basis is zero unless the shape is periodic */
    bool is_periodic;
    bool is_fitted; /* some walls are fitted to a function or a curve */
} psi_shape_summary_t;

psi_shape_summary_t psi_shape_summary(const ps_shape_t *shape);

/* PS_EINVAL unless the boundary is closed, so that particles can bounce in it. */
ps_status_t psi_shape_check_table(const ps_shape_t *shape);

#endif
