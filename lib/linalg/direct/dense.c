/* Dense LU with row exchanges, by columns.  It is left-looking: each column is finished by the
 * forward substitution that a solve also uses.  The diagonal holds the pivots' reciprocals. */
#include "core/progress.h"
#include "linalg/direct/factors.h"
#include "linalg/split_complex.h"

/* Substitution takes this many columns at once, which saves loading and storing x for each. */
enum {
    GROUP = 4
};

PSI_INLINE psi_split_complex_t entry_at(const psi_factors_t *factors, size_t row, size_t column,
                                        bool is_complex)
{
    return psi_shifted(factors->entries, row + column * factors->column_step, is_complex);
}

/* Subtract the multiples of a group of columns from the rest of x, its padding included. */
PSI_INLINE void subtract_group(const psi_factors_t *factors, psi_split_complex_t x, size_t first,
                               bool is_complex)
{
    psi_complex_t multiples[GROUP];
    double largest = 0;
    for (size_t k = 0; k < GROUP; k++) {
        multiples[k] = psi_negated(psi_get(x, first + k, is_complex));
        largest += psi_pivot_size(multiples[k], is_complex);
    }
    if (largest == 0)
        return;
    size_t stride = factors->column_step;
    psi_split_complex_t columns = entry_at(factors, 0, first, is_complex);
    for (size_t i = first + GROUP; i < stride; i += PSI_DOUBLE_LANES) {
        psi_complex_vector_t sum = psi_get_vector(x, i, is_complex);
        for (size_t k = 0; k < GROUP; k++)
            sum = psi_plus_multiple(
                sum, multiples[k], psi_get_vector(columns, k * stride + i, is_complex), is_complex);
        psi_put_vector(x, i, sum, is_complex);
    }
}

/* Apply the first `count` exchanges and columns of L^-1. */
PSI_INLINE void substitute_forward(const psi_factors_t *factors, psi_split_complex_t x,
                                   size_t count, bool is_complex)
{
    for (size_t k = 0; k < count; k++)
        psi_exchange(x, k, (size_t)factors->pivots[k], is_complex);
    size_t grouped = count - count % GROUP;
    for (size_t k = 0; k < count; k++) {
        size_t end = k < grouped ? k - k % GROUP + GROUP : factors->size;
        psi_subtract_multiple(psi_shifted(x, k + 1, is_complex), psi_get(x, k, is_complex),
                              entry_at(factors, k + 1, k, is_complex), end - k - 1, is_complex);
        if (k < grouped && k + 1 == end)
            subtract_group(factors, x, end - GROUP, is_complex);
    }
}

PSI_INLINE ps_status_t factorize(psi_factors_t *factors, psi_complex_t shift, bool is_complex)
{
    psi_load_matrix(factors, shift);
    size_t size = factors->size;
    for (size_t k = 0, work = 0; k < size; k++) {
        PSI_TRY(psi_poll_work(&work, k * size));
        substitute_forward(factors, entry_at(factors, 0, k, is_complex), k, is_complex);
        psi_split_complex_t diagonal = entry_at(factors, k, k, is_complex);
        size_t chosen = k + psi_choose_pivot(diagonal, size - k, 1, is_complex);
        factors->pivots[k] = (int)chosen;
        for (size_t j = 0; chosen != k && j <= k; j++)
            psi_exchange(entry_at(factors, 0, j, is_complex), k, chosen, is_complex);
        psi_complex_t pivot = psi_get(diagonal, 0, is_complex);
        if (!psi_invert_pivot(&pivot, is_complex))
            return PS_ESINGULAR;
        psi_put(diagonal, 0, pivot, is_complex);
        psi_scale_array(psi_shifted(diagonal, 1, is_complex), pivot, size - k - 1, is_complex);
    }
    psi_find_determinant_sign(factors, 0);
    return PS_OK;
}

PSI_INLINE void solve(const psi_factors_t *factors, psi_split_complex_t x, bool is_complex)
{
    substitute_forward(factors, x, factors->size, is_complex);
    for (size_t k = factors->size; k-- > 0;) {
        psi_split_complex_t column = entry_at(factors, 0, k, is_complex);
        psi_complex_t value =
            psi_times(psi_get(x, k, is_complex), psi_get(column, k, is_complex), is_complex);
        psi_put(x, k, value, is_complex);
        psi_subtract_multiple(x, value, column, k, is_complex);
    }
}

PSI_DEFINE_METHODS(real, factorize, solve, false)
PSI_DEFINE_METHODS(complex, factorize, solve, true)

const psi_dense_kernels_t PSI_KERNEL_TABLE(psi_dense_kernels) = {
    {{factorize_real, solve_real}, {factorize_complex, solve_complex}}};
