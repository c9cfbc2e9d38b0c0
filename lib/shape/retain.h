/* Sharing a shape, which never changes. */
#ifndef PSI_SHAPE_RETAIN_H
#define PSI_SHAPE_RETAIN_H

#include <physsim/shape.h>

/* Take another reference, to release with ps_shape_destroy(). */
ps_status_t psi_shape_retain(const ps_shape_t *shape, ps_shape_t **reference);

#endif
