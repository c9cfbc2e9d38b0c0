/* Solving A x = b from products with A alone, in a fixed number of vectors. */
#ifndef PSI_LINALG_ITERATIVE_BICGSTAB_H
#define PSI_LINALG_ITERATIVE_BICGSTAB_H

#include "core/status.h"
#include "simd/dispatch.h"

enum {
    PSI_BICGSTAB_VECTORS = 5
};

typedef struct {
    /* result = A x, where `norm` is the length of x. */
    ps_status_t (*apply)(void *context, const double *x, double norm, double *result);
    void *context;
    size_t stride;   /* the padded length of each vector */
    double *vectors; /* room for PSI_BICGSTAB_VECTORS */
} psi_operator_t;

typedef struct {
    /* Replace b by an x whose residual is no longer than `tolerance`.  PS_ECONVERGE, without a
     * message, if that takes too long. */
    ps_status_t (*solve)(const psi_operator_t *matrix, double *x, double tolerance);
} psi_bicgstab_kernels_t;

PSI_DECLARE_KERNELS(psi_bicgstab_kernels_t, psi_bicgstab_kernels);

#endif
