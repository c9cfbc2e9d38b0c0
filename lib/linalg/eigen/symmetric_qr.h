/* All eigenvalues of a dense, symmetric matrix, and any of its eigenvectors. */
#ifndef PSI_LINALG_EIGEN_SYMMETRIC_QR_H
#define PSI_LINALG_EIGEN_SYMMETRIC_QR_H

#include "linalg/eigen/kernels.h"

/* A QR step on rows `first` to `first` + `count`, which takes `count` rotations. */
typedef struct {
    size_t first, count;
} psi_qr_step_t;

typedef struct {
    double value;
    size_t row; /* where the QR steps left it */
} psi_eigenvalue_t;

typedef struct {
    const psi_eigen_kernels_t *kernels;
    size_t count;
    psi_eigenvalue_t *eigenvalues; /* ascending */
    /* What made the matrix diagonal. */
    const double *reflections;
    psi_qr_step_t *steps;
    psi_rotation_t *rotations;
    size_t step_count, step_capacity, rotation_count, rotation_capacity;
    double *strip;
} psi_symmetric_qr_t;

/* For matrices of up to `capacity` rows.  Release it whether or not this succeeds. */
ps_status_t psi_qr_create(psi_symmetric_qr_t *qr, size_t capacity);
void psi_qr_release(psi_symmetric_qr_t *qr);

/* The upper triangle of the count by count matrix is read, and replaced by what the eigenvectors
 * are made from. */
ps_status_t psi_qr_find_values(psi_symmetric_qr_t *qr, size_t count, double *matrix);

/* Write the unit eigenvectors of `count` eigenvalues, from number `first` on, as rows. */
ps_status_t psi_qr_find_vectors(const psi_symmetric_qr_t *qr, size_t first, size_t count,
                                size_t stride, double *rows);

#endif
