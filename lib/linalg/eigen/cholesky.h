/* A basis that is orthonormal in a Gram matrix G, which may be singular. */
#ifndef PSI_LINALG_EIGEN_CHOLESKY_H
#define PSI_LINALG_EIGEN_CHOLESKY_H

#include "linalg/eigen/kernels.h"

typedef struct {
    size_t count;
    double *rows; /* W, count by count.  Its first `rank` rows have W G W^T = I; the rest complete
                     the basis, and are shorter in G. */
    size_t rank;
    double independence; /* about the least eigenvalue of G, once its diagonal is scaled to 1 */
    size_t *order;       /* the pivots */
    double *spare;       /* three rows */
} psi_orthonormal_basis_t;

/* It reads the upper triangle of G. */
ps_status_t psi_orthonormalize(const psi_eigen_kernels_t *kernels, const double *gram,
                               psi_orthonormal_basis_t *basis);

#endif
