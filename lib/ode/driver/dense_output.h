/* Reading the interpolant of a step. */
#ifndef PSI_ODE_DRIVER_DENSE_OUTPUT_H
#define PSI_ODE_DRIVER_DENSE_OUTPUT_H

#include "ode/integrator.h"

void psi_interpolate(const psi_problem_t *problem, const psi_interpolant_t *interpolant,
                     double time, double *y);

/* Make it end at this earlier time. */
void psi_shorten_interpolant(const psi_problem_t *problem, psi_interpolant_t *interpolant,
                             double end);

/* PSI_TERMS rows without padding. */
void psi_export_interpolant(const psi_problem_t *problem, const psi_interpolant_t *interpolant,
                            double *rows);

/* Raise the components that must not be negative to zero.  True if any was. */
bool psi_clip_negatives(const psi_problem_t *problem, double *y);

#endif
