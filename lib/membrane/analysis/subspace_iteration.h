/* The lowest eigenpairs of the filter's A, by Chebyshev-filtered subspace iteration (Zhou, Saad,
 * Tiago and Chelikowsky, J. Comput. Phys. 219, 2006).  A whole block of vectors is iterated, so
 * repeated eigenvalues are all found. */
#ifndef PSI_MEMBRANE_ANALYSIS_SUBSPACE_ITERATION_H
#define PSI_MEMBRANE_ANALYSIS_SUBSPACE_ITERATION_H

#include "membrane/analysis/subspace.h"

/* Leave the eigenpairs in membrane->subspace, until they are forgotten.  After a stop the same
 * request goes on from there. */
ps_status_t psi_solve_modes(ps_membrane_t *membrane, size_t wanted);
void psi_forget_modes(ps_membrane_t *membrane);

#endif
