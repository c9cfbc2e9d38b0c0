/* The levels of one symmetry class in one short range of wavenumbers. */
#ifndef PSI_SPECTRUM_SCALING_WINDOW_H
#define PSI_SPECTRUM_SCALING_WINDOW_H

#include "spectrum/scaling/eigenproblem.h"

/* A window also has the levels up to this share of its width beyond each end. */
#define PSI_WINDOW_OVERLAP 0.05

typedef struct {
    double low, high;
    int refinement;      /* of its first eigenproblem */
    psi_level_t *levels; /* ascending, but for rounding */
    size_t count;
    psi_solution_t *solutions; /* a list of all that the levels refer to */
} psi_window_t;

/* The ends and the refinement are set, and the rest is zero.  Release it whether or not this
 * succeeds. */
ps_status_t psi_window_solve(psi_window_t *window, const psi_scaling_t *scaling,
                             const psi_sector_t *sector);
void psi_window_release(psi_window_t *window);

#endif
