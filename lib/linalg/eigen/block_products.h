/* Products of tall blocks of vectors.  The sums have the same order at every vector width. */
#ifndef PSI_LINALG_EIGEN_BLOCK_PRODUCTS_H
#define PSI_LINALG_EIGEN_BLOCK_PRODUCTS_H

#include "simd/dispatch.h"

#include <stddef.h>

enum {
    PSI_SLICE = 128 /* the items of each vector that one call works on */
};

/* Vector a of a block starts at item a * stride.  Matrices are count by count. */
typedef struct {
    /* products[a][b] += left[a] . right[b], at least for b >= a. */
    void (*add_products)(size_t count, size_t stride, const double *left, const double *right,
                         double *products);
    /* block[a] = the sum over b of matrix[a][b] block[b].  `spare` holds count slices. */
    void (*combine)(size_t count, size_t stride, const double *matrix, double *block,
                    double *spare);
} psi_block_kernels_t;

PSI_DECLARE_KERNELS(psi_block_kernels_t, psi_block_kernels);

#endif
