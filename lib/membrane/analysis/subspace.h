/* A block of vectors that holds the lowest eigenvectors of the filter's A, or will. */
#ifndef PSI_MEMBRANE_ANALYSIS_SUBSPACE_H
#define PSI_MEMBRANE_ANALYSIS_SUBSPACE_H

#include "linalg/eigen/rayleigh_ritz.h"
#include "membrane/analysis/chebyshev.h"

/* Vectors hold each free node's height times the root of its mass, which makes A symmetric. */
typedef struct psi_subspace {
    psi_filter_t filter;
    psi_ritz_t ritz;      /* its values are the eigenvalues */
    size_t wanted, count; /* the rest speed up the last wanted ones */
    size_t nodes, stride;
    double *vectors, *images; /* z and A z */
    double *roots;            /* of the relative masses */
    double *residuals, *heights, *spare;
    double *matrix; /* A, if it is small enough to be diagonalised whole; otherwise NULL */
    double least;   /* a lower bound on the eigenvalues, if the rim is fixed */
    /* How far the work has got. */
    size_t drawn, filtered; /* vectors: at the start, and in this pass */
    uint64_t degree;        /* of this pass */
    int passes;
} psi_subspace_t;

/* Release it whether or not this succeeds. */
ps_status_t psi_subspace_create(psi_subspace_t *space, ps_membrane_t *membrane, size_t wanted);
void psi_subspace_release(psi_subspace_t *space);

/* Put a multiple of a vector into one of the filter's levels, and take one from its current level.
 */
void psi_subspace_store(psi_subspace_t *space, void *level, const double *vector, double factor);
void psi_subspace_fetch(const psi_subspace_t *space, double *vector);

/* image = A vector, once the filter is tuned. */
ps_status_t psi_subspace_apply(psi_subspace_t *space, const double *vector, double *image);

/* Replace the vectors by the best approximations to eigenvectors that their span holds. */
ps_status_t psi_rayleigh_ritz(psi_subspace_t *space);

#endif
