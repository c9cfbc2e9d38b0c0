/* What the simulators need of a shape beyond its public functions. */
#ifndef PSI_SHAPE_SHAPE_H
#define PSI_SHAPE_SHAPE_H

#include <physsim/shape.h>

/* A copy to release with ps_shape_destroy().  Shapes never change, so it shares the original. */
ps_status_t psi_shape_copy(const ps_shape_t *shape, ps_shape_t **copy);

#endif
