/* The lowest eigenpairs of the filter's A, by Chebyshev-filtered subspace iteration (Zhou, Saad,
 * Tiago and Chelikowsky, J. Comput. Phys. 219, 2006).  A whole block of vectors is iterated, so
 * repeated eigenvalues are all found. */
#ifndef PSI_MEMBRANE_SUBSPACE_H
#define PSI_MEMBRANE_SUBSPACE_H

#include "membrane/filter.h"
#include "membrane/kernel_block.h"
#include "membrane/ritz.h"

/* Vectors hold each free node's height times the root of its mass, which makes A symmetric. */
typedef struct {
    psi_filter_t filter;
    psi_ritz_t ritz; /* its values are the eigenvalues */
    const psi_block_kernels_t *kernels;
    size_t wanted, count; /* the rest speed up the last wanted ones */
    size_t nodes, stride;
    double *vectors, *images; /* z and A z */
    double *roots;            /* of the relative masses */
    double *residuals, *heights, *spare;
} psi_subspace_t;

/* Release the subspace whether or not this succeeds. */
ps_status_t psi_subspace_solve(psi_subspace_t *space, const ps_membrane_t *membrane, size_t wanted);
void psi_subspace_release(psi_subspace_t *space);

#endif
