/* A multigrid cycle: a symmetric, positive approximation to K^-1, as good on any size of grid. */
#ifndef PSI_MEMBRANE_ANALYSIS_MULTIGRID_H
#define PSI_MEMBRANE_ANALYSIS_MULTIGRID_H

#include "membrane/analysis/stiffness.h"

typedef struct psi_multigrid {
    psi_stiffness_t stiffness;
    double *forces, *heights; /* over the whole grid */
    struct psi_multigrid *coarser;
    unsigned shift_x, shift_y; /* 1 if that joins this grid's nodes in pairs along the axis, or 0 */
} psi_multigrid_t;

/* It starts zeroed but for its stiffness, which must have no floating part.  Release it, with that,
 * whether or not this succeeds. */
ps_status_t psi_multigrid_create(psi_multigrid_t *finest);
void psi_multigrid_release(psi_multigrid_t *finest);

/* Set the heights from the forces. */
ps_status_t psi_multigrid_cycle(const psi_multigrid_t *finest);

#endif
