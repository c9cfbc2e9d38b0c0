/* The fastest mode of the linearised problem, from differences of f. */
#ifndef PSI_ODE_METHODS_POWER_METHOD_H
#define PSI_ODE_METHODS_POWER_METHOD_H

#include "ode/integrator.h"

typedef struct {
    double radius; /* a little above the largest magnitude of an eigenvalue of M^-1 J */
    bool is_real;  /* that eigenvalue is near the real axis, and decays along the run */
} psi_spectrum_t;

/* It starts from scattered values, to which `hint` is added unless that is NULL.  The statuses are
 * those of equations.h. */
ps_status_t psi_estimate_spectrum(psi_integrator_t *integrator, const double *hint,
                                  psi_spectrum_t *spectrum);

/* A number from -1/2 to 1/2 that looks random beside its neighbours'. */
static inline double psi_scatter(size_t i)
{
    return (uint32_t)((i + 1) * (i + 1) * UINT32_C(2654435761)) * 0x1p-32 - 0.5;
}

#endif
