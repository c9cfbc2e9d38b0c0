/* Reading the interpolant of a step. */
#ifndef PSI_ODE_DRIVER_DENSE_OUTPUT_H
#define PSI_ODE_DRIVER_DENSE_OUTPUT_H

#include "ode/integrator.h"

void psi_segment_value(const psi_problem_t *problem, const psi_segment_t *segment, double time,
                       double *y);

/* Make it end at this earlier time. */
void psi_shorten_segment(const psi_problem_t *problem, psi_segment_t *segment, double end);

/* PSI_TERMS rows without padding. */
void psi_export_segment(const psi_problem_t *problem, const psi_segment_t *segment, double *rows);

/* Raise the components that must not be negative to zero.  True if any was. */
bool psi_cut_dips(const psi_problem_t *problem, double *y);

#endif
