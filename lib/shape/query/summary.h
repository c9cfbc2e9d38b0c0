/* What the simulators need of a shape beyond its public functions. */
#ifndef PSI_SHAPE_QUERY_SUMMARY_H
#define PSI_SHAPE_QUERY_SUMMARY_H

#include <physsim/shape.h>

/* A copy to release with ps_shape_destroy().  Shapes never change, so it shares the original. */
ps_status_t psi_shape_copy(const ps_shape_t *shape, ps_shape_t **copy);

/* ps_shape_contains() for points that are known to be finite, as part of a call in progress. */
ps_status_t psi_shape_contains(const ps_shape_t *shape, size_t count, const double *points,
                               uint8_t *inside);

#endif
