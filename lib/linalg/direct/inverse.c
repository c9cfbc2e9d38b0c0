/* Small dense matrices are inverted outright, by Gauss-Jordan elimination.  A solve is then one
 * product whose terms do not wait for each other, where substitution is a chain of 2 n steps.
 *
 * The elimination combines columns, so it yields a good left inverse, and with such an inverse the
 * product is as accurate as substitution (Druinsky and Toledo, "How accurate is inv(A)*b?").
 * `stride`, the padded size, is a constant in each instance. */
#include "linalg/direct/factors.h"
#include "linalg/split_complex.h"

enum {
    MAX_PACKS = PSI_LARGEST_INVERSE / PSI_DOUBLE_LANES
};

/* s I - K from dense rows, the usual case. */
PSI_INLINE void assemble_plain(psi_factors_t *factors, psi_complex_t shift, size_t stride,
                               bool is_complex)
{
    size_t size = factors->size;
    const double *values = factors->pencil.stiffness;
    psi_split_complex_t entries = factors->entries;
    for (size_t i = 0; i < stride; i += PSI_DOUBLE_LANES) {
        const double *rows[PSI_DOUBLE_LANES];
        psi_mask_t present;
        for (size_t lane = 0; lane < PSI_DOUBLE_LANES; lane++) {
            rows[lane] = values + (i + lane < size ? (i + lane) * size : 0);
            present[lane] = -(int64_t)(i + lane < size);
        }
        for (size_t j = 0; j < size; j++) {
            psi_doubles_t column;
            for (size_t lane = 0; lane < PSI_DOUBLE_LANES; lane++)
                column[lane] = rows[lane][j];
            psi_mask_t diagonal = ~psi_all_but(i, j);
            psi_complex_vector_t entry = {psi_masked(psi_broadcast(shift.real), diagonal) -
                                              psi_masked(column, present),
                                          psi_masked(psi_broadcast(shift.imaginary), diagonal)};
            psi_put_vector(entries, j * stride + i, entry, is_complex);
        }
    }
}

PSI_INLINE void exchange_columns(psi_split_complex_t entries, size_t first, size_t second,
                                 size_t stride, bool is_complex)
{
    for (size_t i = 0; i < stride; i += PSI_DOUBLE_LANES) {
        psi_complex_vector_t saved = psi_get_vector(entries, first * stride + i, is_complex);
        psi_put_vector(entries, first * stride + i,
                       psi_get_vector(entries, second * stride + i, is_complex), is_complex);
        psi_put_vector(entries, second * stride + i, saved, is_complex);
    }
}

/* Clear row k with column k.  The places that this frees receive row k of the inverse. */
PSI_INLINE void eliminate(psi_split_complex_t entries, size_t size, size_t k,
                          psi_complex_t reciprocal, size_t stride, bool is_complex)
{
    psi_complex_vector_t pivot_column[MAX_PACKS];
    psi_mask_t others[MAX_PACKS];
    PSI_UNROLL
    for (size_t vector = 0; vector < stride / PSI_DOUBLE_LANES; vector++) {
        size_t i = vector * PSI_DOUBLE_LANES;
        others[vector] = psi_all_but(i, k);
        psi_complex_vector_t item = psi_get_vector(entries, k * stride + i, is_complex);
        item.real =
            psi_masked(item.real, others[vector]) + psi_masked(psi_broadcast(1), ~others[vector]);
        item.imaginary = psi_masked(item.imaginary, others[vector]);
        pivot_column[vector] =
            psi_plus_multiple((psi_complex_vector_t){0}, reciprocal, item, is_complex);
        psi_put_vector(entries, k * stride + i, pivot_column[vector], is_complex);
    }
    for (size_t j = 0; j < size; j++) {
        psi_split_complex_t column = psi_shifted(entries, j * stride, is_complex);
        psi_complex_t factor = psi_negated(psi_get(column, k, is_complex));
        if (j == k || (stride > PSI_PADDING && psi_pivot_size(factor, is_complex) == 0))
            continue;
        PSI_UNROLL
        for (size_t vector = 0; vector < stride / PSI_DOUBLE_LANES; vector++) {
            psi_complex_vector_t item =
                psi_get_vector(column, vector * PSI_DOUBLE_LANES, is_complex);
            item.real = psi_masked(item.real, others[vector]);
            item.imaginary = psi_masked(item.imaginary, others[vector]);
            item = psi_plus_multiple(item, factor, pivot_column[vector], is_complex);
            psi_put_vector(column, vector * PSI_DOUBLE_LANES, item, is_complex);
        }
    }
}

/* Exchanging columns of a matrix exchanges rows of its inverse. */
static void restore_rows(const psi_factors_t *factors, double *plane)
{
    size_t size = factors->size, stride = factors->column_step;
    for (size_t k = size; k-- > 0;) {
        size_t other = (size_t)factors->pivots[k];
        for (size_t j = 0; other != k && j < size; j++)
            psi_exchange((psi_split_complex_t){plane, NULL}, j * stride + k, j * stride + other,
                         false);
    }
}

PSI_INLINE ps_status_t invert(psi_factors_t *factors, psi_complex_t shift, size_t stride,
                              bool is_complex)
{
    const psi_pencil_t *pencil = &factors->pencil;
    if (pencil->pattern->layout == PSI_DENSE && !pencil->mass->values && !pencil->damping)
        assemble_plain(factors, shift, stride, is_complex);
    else
        psi_load_matrix(factors, shift);

    psi_split_complex_t entries = factors->entries;
    size_t size = factors->size;
    bool exchanged = false, negative = false;
    for (size_t k = 0; k < size; k++) {
        psi_split_complex_t diagonal = psi_shifted(entries, k * stride + k, is_complex);
        size_t chosen = k + psi_choose_pivot(diagonal, size - k, stride, is_complex);
        factors->pivots[k] = (int)chosen;
        if (chosen != k) {
            exchange_columns(entries, k, chosen, stride, is_complex);
            exchanged = true;
        }
        psi_complex_t pivot = psi_get(diagonal, 0, is_complex);
        if (!psi_invert_pivot(&pivot, is_complex))
            return PS_ESINGULAR;
        negative ^= (pivot.real < 0) != (chosen != k);
        eliminate(entries, size, k, pivot, stride, is_complex);
    }
    factors->solver.negative_determinant = negative;
    if (exchanged)
        restore_rows(factors, entries.real);
    if (exchanged && is_complex)
        restore_rows(factors, entries.imaginary);
    return PS_OK;
}

PSI_INLINE void multiply(const psi_factors_t *factors, psi_split_complex_t x, size_t stride,
                         bool is_complex)
{
    psi_complex_vector_t sums[MAX_PACKS];
    PSI_UNROLL
    for (size_t vector = 0; vector < stride / PSI_DOUBLE_LANES; vector++)
        sums[vector] = (psi_complex_vector_t){0};
    for (size_t j = 0; j < factors->size; j++) {
        psi_complex_t factor = psi_get(x, j, is_complex);
        PSI_UNROLL
        for (size_t vector = 0; vector < stride / PSI_DOUBLE_LANES; vector++) {
            size_t index = j * stride + vector * PSI_DOUBLE_LANES;
            sums[vector] =
                psi_plus_multiple(sums[vector], factor,
                                  psi_get_vector(factors->entries, index, is_complex), is_complex);
        }
    }
    PSI_UNROLL
    for (size_t vector = 0; vector < stride / PSI_DOUBLE_LANES; vector++)
        psi_put_vector(x, vector * PSI_DOUBLE_LANES, sums[vector], is_complex);
}

#define DEFINE_PAIR(stride)                                            \
    PSI_DEFINE_METHODS(real_##stride, invert, multiply, stride, false) \
    PSI_DEFINE_METHODS(complex_##stride, invert, multiply, stride, true)
#define LIST_PAIR(stride)                            \
    {{factorize_real_##stride, solve_real_##stride}, \
     {factorize_complex_##stride, solve_complex_##stride}},
#define FOR_EACH_STRIDE(apply) \
    apply(4) apply(8) apply(12) apply(16) apply(20) apply(24) apply(28) apply(32)

FOR_EACH_STRIDE(DEFINE_PAIR)

const psi_inverse_kernels_t PSI_KERNEL_TABLE(psi_inverse_kernels) = {{FOR_EACH_STRIDE(LIST_PAIR)}};
