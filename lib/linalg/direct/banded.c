/* Banded A = L U D with row exchanges, by columns.  L and U have unit diagonals, so each step of a
 * substitution waits for just one multiply-add, and the diagonal holds D^-1.  `reach` is a constant
 * in each instance: the number of diagonals on both sides of a narrow band, or 0 for any band. */
#include "core/minmax.h"
#include "core/progress.h"
#include "linalg/direct/factors.h"
#include "linalg/split_complex.h"

PSI_INLINE psi_split_complex_t entry_at(const psi_factors_t *factors, size_t row, size_t column,
                                        bool is_complex)
{
    size_t index = factors->offset + row + column * factors->column_step;
    return psi_shifted(factors->entries, index, is_complex);
}

/* Finish column k, and eliminate `below` rows in the `beside` columns that follow it. */
PSI_INLINE bool eliminate(psi_split_complex_t diagonal, size_t column_step, size_t above,
                          size_t below, size_t beside, bool is_complex)
{
    psi_complex_t pivot = psi_get(diagonal, 0, is_complex);
    if (!psi_invert_pivot(&pivot, is_complex))
        return false;
    psi_put(diagonal, 0, pivot, is_complex);
    psi_split_complex_t multipliers = psi_shifted(diagonal, 1, is_complex);
    psi_scale_array(multipliers, pivot, below, is_complex);
    for (size_t j = 1; j <= beside; j++) {
        psi_split_complex_t top = psi_shifted(diagonal, j * column_step, is_complex);
        psi_subtract_multiple(psi_shifted(top, 1, is_complex), psi_get(top, 0, is_complex),
                              multipliers, below, is_complex);
    }
    psi_split_complex_t upper = {diagonal.real - above,
                                 is_complex ? diagonal.imaginary - above : NULL};
    psi_scale_array(upper, pivot, above, is_complex);
    return true;
}

/* The columns of a narrow band that come before its first exchange and its last corner. */
PSI_INLINE size_t factorize_narrow(psi_factors_t *factors, size_t reach, bool is_complex)
{
    size_t k = 0;
    for (; k + reach < factors->size; k++) {
        psi_split_complex_t diagonal =
            psi_shifted(factors->entries, 2 * reach + k * (3 * reach + 1), is_complex);
        if (psi_choose_pivot(diagonal, reach + 1, 1, is_complex) != 0 ||
            !eliminate(diagonal, 3 * reach, reach, reach, reach, is_complex))
            break;
        factors->pivots[k] = (int)k;
    }
    return k;
}

/* How many diagonals U has above its own. */
PSI_INLINE size_t upper_reach(const psi_factors_t *factors)
{
    return factors->exchanged ? factors->upper + factors->lower : factors->upper;
}

PSI_INLINE ps_status_t factorize_from(psi_factors_t *factors, size_t first, bool is_complex)
{
    for (size_t k = first, work = 0; k < factors->size; k++) {
        size_t remaining = factors->size - 1 - k, below = psi_min_size(factors->lower, remaining);
        psi_split_complex_t diagonal = entry_at(factors, k, k, is_complex);
        size_t chosen = psi_choose_pivot(diagonal, below + 1, 1, is_complex);
        factors->pivots[k] = (int)(k + chosen);
        factors->exchanged |= chosen != 0;
        size_t reach = upper_reach(factors), beside = psi_min_size(reach, remaining);
        PSI_TRY(psi_poll_work(&work, (below + 1) * (beside + 1)));
        for (size_t j = 0; chosen != 0 && j <= beside; j++)
            psi_exchange(entry_at(factors, k, k + j, is_complex), 0, chosen, is_complex);
        if (!eliminate(diagonal, factors->column_step, psi_min_size(reach, k), below, beside,
                       is_complex))
            return PS_ESINGULAR;
    }
    psi_find_determinant_sign(factors, 0);
    return PS_OK;
}

static ps_status_t factorize_rest(psi_factors_t *factors, size_t first)
{
    return factors->is_complex ? factorize_from(factors, first, true)
                               : factorize_from(factors, first, false);
}

PSI_INLINE ps_status_t factorize(psi_factors_t *factors, psi_complex_t shift, size_t reach,
                                 bool is_complex)
{
    psi_load_matrix(factors, shift);
    factors->exchanged = false;
    return factorize_rest(factors, reach > 0 ? factorize_narrow(factors, reach, is_complex) : 0);
}

PSI_INLINE void substitute(const psi_factors_t *factors, psi_split_complex_t x, bool is_complex)
{
    for (size_t k = 0; k < factors->size; k++) {
        if (factors->exchanged)
            psi_exchange(x, k, (size_t)factors->pivots[k], is_complex);
        psi_subtract_multiple(psi_shifted(x, k + 1, is_complex), psi_get(x, k, is_complex),
                              entry_at(factors, k + 1, k, is_complex),
                              psi_min_size(factors->lower, factors->size - 1 - k), is_complex);
    }
    for (size_t k = factors->size; k-- > 0;) {
        size_t above = psi_min_size(upper_reach(factors), k);
        psi_split_complex_t column = entry_at(factors, k - above, k, is_complex);
        psi_complex_t value = psi_get(x, k, is_complex);
        psi_subtract_multiple(psi_shifted(x, k - above, is_complex), value, column, above,
                              is_complex);
        psi_put(x, k, psi_times(value, psi_get(column, above, is_complex), is_complex), is_complex);
    }
}

static void solve_any(const psi_factors_t *factors, psi_split_complex_t x)
{
    if (factors->is_complex)
        substitute(factors, x, true);
    else
        substitute(factors, x, false);
}

/* One substitution, down with L or up with U and D.  What earlier columns subtract from the next
 * `reach` items of x is kept in registers. */
PSI_INLINE void sweep(const psi_factors_t *factors, psi_split_complex_t x, bool down, size_t reach,
                      bool is_complex)
{
    psi_complex_t pending[PSI_NARROW_BAND + 1] = {0};
    psi_split_complex_t entries = factors->entries;
    size_t size = factors->size;
    for (size_t j = 0; j < reach && j < size; j++)
        pending[j] = psi_get(x, down ? j : size - 1 - j, is_complex);
    for (size_t done = 0; done < size; done++) {
        size_t k = down ? done : size - 1 - done, diagonal = 2 * reach + k * (3 * reach + 1);
        psi_complex_t value = pending[0];
        pending[reach] = done + reach < size ? psi_get(x, down ? k + reach : k - reach, is_complex)
                                             : (psi_complex_t){0};
        PSI_UNROLL
        for (size_t j = 1; j <= reach; j++) {
            psi_complex_t entry = psi_get(entries, down ? diagonal + j : diagonal - j, is_complex);
            pending[j - 1] = psi_minus_product(pending[j], entry, value, is_complex);
        }
        if (!down)
            value = psi_times(value, psi_get(entries, diagonal, is_complex), is_complex);
        psi_put(x, k, value, is_complex);
    }
}

PSI_INLINE void solve(const psi_factors_t *factors, psi_split_complex_t x, size_t reach,
                      bool is_complex)
{
    if (reach == 0 || factors->exchanged) {
        solve_any(factors, x);
        return;
    }
    sweep(factors, x, true, reach, is_complex);
    sweep(factors, x, false, reach, is_complex);
}

#define DEFINE_PAIR(reach)                                           \
    PSI_DEFINE_METHODS(real_##reach, factorize, solve, reach, false) \
    PSI_DEFINE_METHODS(complex_##reach, factorize, solve, reach, true)
#define LIST_PAIR(reach)                           \
    {{factorize_real_##reach, solve_real_##reach}, \
     {factorize_complex_##reach, solve_complex_##reach}},
#define FOR_EACH_REACH(apply) apply(0) apply(1) apply(2) apply(3) apply(4)

FOR_EACH_REACH(DEFINE_PAIR)

const psi_banded_kernels_t PSI_KERNEL_TABLE(psi_banded_kernels) = {{FOR_EACH_REACH(LIST_PAIR)}};
