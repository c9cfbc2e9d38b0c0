/* The eigenvalues of a small, dense, symmetric matrix. */
#ifndef PSI_LINALG_EIGEN_SYMMETRIC_QR_H
#define PSI_LINALG_EIGEN_SYMMETRIC_QR_H

#include "core/status.h"

/* Dense work on count by count matrices. */
typedef struct {
    size_t count;
    double *spare; /* two rows */
} psi_dense_work_t;

/* With matrix = Q^T diag(values) Q, replace `rows` by Q rows.  The values come in no particular
 * order, and the matrix is lost. */
ps_status_t psi_diagonalize(const psi_dense_work_t *work, double *matrix, double *values,
                            double *rows);

/* result = the sum over i < terms of factors[i] times row i, for rows of this length and stride. */
void psi_mix_rows(size_t terms, const double *factors, size_t length, size_t stride,
                  const double *rows, double *result);

#endif
