/* The product of a sparse matrix and a dense one. */
#ifndef PSI_ODE_SENSITIVITY_SPARSE_PRODUCT_H
#define PSI_ODE_SENSITIVITY_SPARSE_PRODUCT_H

#include "formula/derivative.h"
#include "simd/dispatch.h"

typedef struct {
    /* result += A S, where A has these values in the pattern, and the others are n rows of m. */
    void (*add)(const psi_derivatives_t *pattern, size_t n, const double *values, size_t m,
                const double *s, double *result);
} psi_sparse_product_t;

PSI_DECLARE_KERNELS(psi_sparse_product_t, psi_sparse_product);

#endif
