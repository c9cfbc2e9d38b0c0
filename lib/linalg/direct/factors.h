/* What the individual factorisations share with factors.c. */
#ifndef PSI_LINALG_DIRECT_FACTORS_H
#define PSI_LINALG_DIRECT_FACTORS_H

#include "linalg/solver.h"

enum {
    PSI_NARROW_BAND = 4 /* bands up to this reach are solved in registers */
};

/* Each pair is real, then complex. */
typedef psi_factor_methods_t psi_method_pair_t[2];

/* By the padded size: 4, 8, ... */
typedef struct {
    psi_method_pair_t by_size[PSI_LARGEST_INVERSE / PSI_PADDING];
} psi_inverse_kernels_t;

/* Any band, then those that reach 1, 2, ... diagonals to each side. */
typedef struct {
    psi_method_pair_t by_reach[1 + PSI_NARROW_BAND];
} psi_banded_kernels_t;

typedef struct {
    psi_method_pair_t pair;
} psi_dense_kernels_t;

PSI_DECLARE_KERNELS(psi_inverse_kernels_t, psi_inverse_kernels);
PSI_DECLARE_KERNELS(psi_banded_kernels_t, psi_banded_kernels);
PSI_DECLARE_KERNELS(psi_dense_kernels_t, psi_dense_kernels);

/* The factor of M in A(s). */
psi_complex_t psi_mass_factor(const psi_pencil_t *pencil, psi_complex_t shift);

/* Write A(s) into the dense or banded entries. */
void psi_assemble(psi_factors_t *factors, psi_complex_t shift);

/* KLU and LAPACK keep the two parts of a complex number side by side. */
static inline void psi_interleave(size_t size, psi_planes_t x, double *pairs)
{
    for (size_t i = 0; i < size; i++) {
        pairs[2 * i] = x.real[i];
        pairs[2 * i + 1] = x.imaginary[i];
    }
}

static inline void psi_separate(size_t size, const double *pairs, psi_planes_t x)
{
    for (size_t i = 0; i < size; i++) {
        x.real[i] = pairs[2 * i];
        x.imaginary[i] = pairs[2 * i + 1];
    }
}

ps_status_t psi_set_up_sparse(psi_factors_t *factors);
void psi_free_sparse(struct psi_sparse_factors *sparse);

/* Take over dense factors that are large enough, if this build has LAPACK. */
void psi_offer_to_lapack(psi_factors_t *factors);

#endif
