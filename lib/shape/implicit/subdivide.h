/* Finding every part of a level set's wall, from bounds on its function. */
#ifndef PSI_SHAPE_IMPLICIT_SUBDIVIDE_H
#define PSI_SHAPE_IMPLICIT_SUBDIVIDE_H

#include "shape/implicit/trace.h"

/* Whether nothing can hide in a box: the function keeps one sign there, or its gradient turns by
 * less than a right angle.  `values` are those at the corners, with x changing first. */
typedef bool (*psi_certify_fn)(const void *context, psi_box_t box, const double values[4]);

/* A psi_certify_fn, given a pointer to a bound on the second derivative along any line. */
bool psi_certify_by_hessian(const void *bound, psi_box_t box, const double values[4]);

/* Trace each loop that the tracer lacks. */
ps_status_t psi_subdivide(psi_tracer_t *tracer, psi_certify_fn certify, const void *context);

#endif
