/* How fast the fastest mode of the linearised problem is. */
#ifndef PSI_ODE_DRIVER_SPECTRAL_RADIUS_H
#define PSI_ODE_DRIVER_SPECTRAL_RADIUS_H

#include "ode/integrator.h"

/* An estimate of the spectral radius of M^-1 J, for a diagonal M without zeros and the Jacobian
 * that the system holds.  It may stop at any value above `enough`. */
double psi_spectral_radius(psi_integrator_t *integrator, double enough);

#endif
