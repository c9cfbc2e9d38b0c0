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

/* Set the heights, which must be zero, from the forces, and give their scalar product. */
ps_status_t psi_multigrid_cycle(const psi_multigrid_t *finest, double *product);

/* Two partial sums halve the wait for each addition. */
static inline double psi_sum_of_products(size_t count, const double *first, const double *second)
{
    double even = count % 2 == 1 ? first[count - 1] * second[count - 1] : 0, odd = 0;
    for (size_t i = 0; i + 1 < count; i += 2) {
        even += first[i] * second[i];
        odd += first[i + 1] * second[i + 1];
    }
    return even + odd;
}

#endif
