/* What the other public calls need of the settings. */
#ifndef PSI_ODE_API_SETTINGS_H
#define PSI_ODE_API_SETTINGS_H

#include "ode/problem.h"

/* Store tolerances that have been checked.  `spacing` is 0 to give all components the first. */
void psi_store_tolerances(psi_problem_t *problem, const double *relative, const double *absolute,
                          size_t spacing);

#endif
