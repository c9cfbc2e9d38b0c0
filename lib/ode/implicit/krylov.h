/* The linear systems (s M - J) x = r without a matrix, for a diagonal M without zeros. */
#ifndef PSI_ODE_IMPLICIT_KRYLOV_H
#define PSI_ODE_IMPLICIT_KRYLOV_H

#include "linalg/iterative/bicgstab.h"
#include "ode/integrator.h"

enum {
    PSI_KRYLOV_VECTORS = PSI_BICGSTAB_VECTORS + 2
};

typedef struct {
    psi_integrator_t *integrator;
    double t, shift;
    const double *y, *f;   /* where J is taken, and f there */
    const double *weights; /* the reciprocals of the tolerances */
    double *vectors;       /* room for PSI_KRYLOV_VECTORS */
} psi_krylov_system_t;

typedef struct {
    /* Replace r / (s M), in tolerances, by x, also in tolerances.  `tolerance` bounds the root mean
     * square of the residual in those units.  The statuses are those of equations.h. */
    ps_status_t (*solve)(psi_krylov_system_t *system, double *x, double tolerance);
} psi_krylov_kernels_t;

PSI_DECLARE_KERNELS(psi_krylov_kernels_t, psi_krylov_kernels);

#endif
