/* A model's Taylor series, compiled for the lanes where it is cheaper than Runge-Kutta steps. */
#ifndef PSI_ODE_ENSEMBLE_SERIES_H
#define PSI_ODE_ENSEMBLE_SERIES_H

#include "ode/ensemble/lanes.h"

/* Add the series to the programs, and fill the method; or leave both as they are.  The choice rests
 * on the formula and the tolerance alone, so a member's bits depend on nothing else. */
ps_status_t psi_plan_series(psi_batch_programs_t *programs, double precision,
                            psi_lane_method_t *method);

#endif
