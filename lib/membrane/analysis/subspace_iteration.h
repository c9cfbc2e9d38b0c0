/* The lowest eigenpairs of the filter's A, by Chebyshev-filtered subspace iteration (Zhou, Saad,
 * Tiago and Chelikowsky, J. Comput. Phys. 219, 2006).  A whole block of vectors is iterated, so
 * repeated eigenvalues are all found. */
#ifndef PSI_MEMBRANE_ANALYSIS_SUBSPACE_ITERATION_H
#define PSI_MEMBRANE_ANALYSIS_SUBSPACE_ITERATION_H

#include "linalg/eigen/block_products.h"
#include "linalg/eigen/rayleigh_ritz.h"
#include "membrane/analysis/chebyshev.h"

/* Vectors hold each free node's height times the root of its mass, which makes A symmetric. */
typedef struct psi_subspace {
    psi_filter_t filter;
    psi_ritz_t ritz; /* its values are the eigenvalues */
    const psi_block_kernels_t *kernels;
    size_t wanted, count; /* the rest speed up the last wanted ones */
    size_t nodes, stride;
    double *vectors, *images; /* z and A z */
    double *roots;            /* of the relative masses */
    double *residuals, *heights, *spare;
    double least; /* a lower bound on the eigenvalues */
    /* How far the work has got. */
    size_t drawn, filtered; /* vectors: at the start, and in this pass */
    uint64_t degree;        /* of this pass */
    int passes;
} psi_subspace_t;

/* Leave the eigenpairs in membrane->subspace, until they are forgotten.  After a stop the same
 * request goes on from there. */
ps_status_t psi_solve_modes(ps_membrane_t *membrane, size_t wanted);
void psi_forget_modes(ps_membrane_t *membrane);

#endif
