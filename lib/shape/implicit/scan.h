/* Finding seeds on a grid over a level set's frame. */
#ifndef PSI_SHAPE_IMPLICIT_SCAN_H
#define PSI_SHAPE_IMPLICIT_SCAN_H

#include "shape/implicit/trace.h"

double psi_scan_spacing(const psi_level_set_t *level_set);

/* The first seed is the rightmost on the middle row, if that has one. */
ps_status_t psi_scan_for_seeds(psi_tracer_t *tracer);

#endif
