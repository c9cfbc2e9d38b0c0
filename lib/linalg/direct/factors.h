/* What the dense and banded factorisations share. */
#ifndef PSI_LINALG_DIRECT_FACTORS_H
#define PSI_LINALG_DIRECT_FACTORS_H

#include "linalg/solver.h"
#include "simd/dispatch.h"

#include <string.h>

enum {
    PSI_NARROW_BAND = 4 /* bands up to this reach are solved in registers */
};

typedef struct {
    psi_linear_solver_t solver;
    psi_pencil_t pencil;
    size_t size;
    bool is_complex;
    psi_split_complex_t entries; /* entry (i, j) is at [offset + i + j column_step] */
    size_t length, offset, column_step;
    size_t lower, upper;
    bool exchanged; /* whether any pivot was off the diagonal */
    int *pivots;
    void *block;
} psi_factors_t;

/* Each pair is real, then complex. */
typedef psi_solver_methods_t psi_method_pair_t[2];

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

/* Overwrite the entries with A(shift). */
static inline void psi_load_matrix(const psi_factors_t *factors, psi_complex_t shift)
{
    psi_split_complex_t entries = factors->entries;
    memset(entries.real, 0, (factors->is_complex ? 2 : 1) * factors->length * sizeof(double));
    psi_storage_t storage = {
        .entries = {entries.real + factors->offset,
                    factors->is_complex ? entries.imaginary + factors->offset : NULL},
        .row_step = 1,
        .column_step = factors->column_step};
    psi_assemble(&factors->pencil, shift, &storage);
}

/* Each exchange and each negative pivot changes the sign.  LAPACK counts its rows from 1. */
static inline void psi_find_determinant_sign(psi_factors_t *factors, int first_row)
{
    const double *diagonal = factors->entries.real + factors->offset;
    bool negative = false;
    for (size_t k = 0; !factors->is_complex && k < factors->size; k++)
        negative ^= (diagonal[k * (factors->column_step + 1)] < 0) !=
                    (factors->pivots[k] != (int)k + first_row);
    factors->solver.negative_determinant = negative;
}

/* Define factorize_NAME and solve_NAME for a solver's table.  They call inlined functions whose
 * last arguments are these constants. */
#define PSI_DEFINE_METHODS(name, factorize, solve, ...)                                   \
    static ps_status_t factorize_##name(psi_linear_solver_t *solver, psi_complex_t shift) \
    {                                                                                     \
        return factorize((psi_factors_t *)solver, shift, __VA_ARGS__);                    \
    }                                                                                     \
    static ps_status_t solve_##name(psi_linear_solver_t *solver, psi_split_complex_t x)   \
    {                                                                                     \
        solve((psi_factors_t *)solver, x, __VA_ARGS__);                                   \
        return PS_OK;                                                                     \
    }

#endif
