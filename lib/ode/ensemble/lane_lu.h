/* Dense LU factors with a matrix in each lane, for kernel sources. */
#ifndef PSI_ODE_ENSEMBLE_LANE_LU_H
#define PSI_ODE_ENSEMBLE_LANE_LU_H

#include "ode/ensemble/lane_kernels.h"

PSI_INLINE void psi_exchange_rows(const int64_t *mask, double *first, double *second)
{
    PSI_FOR_LANES (k) {
        psi_doubles_t a = psi_load(first + k), b = psi_load(second + k);
        psi_store(first + k, psi_select(psi_load_mask(mask + k), b, a));
        psi_store(second + k, psi_select(psi_load_mask(mask + k), a, b));
    }
}

/* Threshold pivoting: each lane exchanges rows only for an entry that is much larger. */
PSI_INLINE void psi_choose_pivots(psi_lanes_t *lanes, size_t n, size_t column, int64_t *negative)
{
    const double threshold = 1000; /* as in KLU */
    psi_lane_row_t *pivot_row = lanes->matrix + column * n;
    for (size_t row = column + 1; row < n; row++) {
        psi_lane_exchange_t *exchange = &lanes->exchanges[lanes->exchange_count];
        psi_lane_row_t *other = lanes->matrix + row * n;
        psi_mask_t any = {0};
        PSI_FOR_LANES (k) {
            psi_mask_t larger =
                (psi_mask_t)(psi_absolute(psi_load(other[column] + k)) >
                             threshold * psi_absolute(psi_load(pivot_row[column] + k)));
            psi_store_mask(exchange->lanes + k, larger);
            psi_store_mask(negative + k, psi_load_mask(negative + k) ^ larger);
            any |= larger;
        }
        if (psi_mask_bits(any) == 0)
            continue;
        exchange->first = column;
        exchange->second = row;
        lanes->exchange_count++;
        for (size_t j = 0; j < n; j++)
            psi_exchange_rows(exchange->lanes, pivot_row[j], other[j]);
    }
}

/* Factorise `matrix` in place, with the pivots' reciprocals on its diagonal.  `negative` is flipped
 * in the lanes whose determinant is negative. */
PSI_INLINE void psi_factorize_lanes(psi_lanes_t *lanes, size_t n, int64_t *negative)
{
    lanes->exchange_count = 0;
    for (size_t column = 0; column < n; column++) {
        psi_lane_row_t *pivot_row = lanes->matrix + column * n;
        psi_choose_pivots(lanes, n, column, negative);
        PSI_FOR_LANES (k) {
            psi_doubles_t pivot = psi_load(pivot_row[column] + k);
            psi_store(pivot_row[column] + k, 1 / pivot);
            psi_store_mask(negative + k, psi_load_mask(negative + k) ^ (psi_mask_t)(pivot < 0));
        }
        for (psi_lane_row_t *row = pivot_row + n; row < lanes->matrix + n * n; row += n) {
            psi_doubles_t factors[PSI_LANES / PSI_DOUBLE_LANES];
            PSI_FOR_LANES (k) {
                psi_doubles_t factor = psi_load(row[column] + k) * psi_load(pivot_row[column] + k);
                psi_store(row[column] + k, factors[k / PSI_DOUBLE_LANES] = factor);
            }
            for (size_t j = column + 1; j < n; j++) {
                PSI_FOR_LANES (k)
                    psi_store(row[j] + k,
                              psi_add_product(psi_load(row[j] + k), -factors[k / PSI_DOUBLE_LANES],
                                              psi_load(pivot_row[j] + k)));
            }
        }
    }
}

/* x_i - sum of row_j x_j, for j from `first` up to `end`; divided by the pivot in a row of U. */
PSI_INLINE void psi_substitute(psi_lane_row_t *row, psi_lane_row_t *x, size_t i, size_t first,
                               size_t end, bool is_upper)
{
    psi_doubles_t sums[PSI_LANES / PSI_DOUBLE_LANES];
    PSI_FOR_LANES (k)
        sums[k / PSI_DOUBLE_LANES] = psi_load(x[i] + k);
    for (size_t j = first; j < end; j++) {
        PSI_FOR_LANES (k)
            sums[k / PSI_DOUBLE_LANES] = psi_add_product(sums[k / PSI_DOUBLE_LANES],
                                                         -psi_load(row[j] + k), psi_load(x[j] + k));
    }
    PSI_FOR_LANES (k) {
        if (is_upper)
            sums[k / PSI_DOUBLE_LANES] *= psi_load(row[i] + k);
        psi_store(x[i] + k, sums[k / PSI_DOUBLE_LANES]);
    }
}

/* Replace x by the solution. */
static inline void psi_solve_lanes(const psi_lanes_t *lanes, size_t n, psi_lane_row_t *x)
{
    psi_lane_row_t *matrix = lanes->matrix;
    for (size_t j = 0; j < lanes->exchange_count; j++) {
        const psi_lane_exchange_t *exchange = &lanes->exchanges[j];
        psi_exchange_rows(exchange->lanes, x[exchange->first], x[exchange->second]);
    }
    for (size_t i = 1; i < n; i++)
        psi_substitute(matrix + i * n, x, i, 0, i, false);
    for (size_t i = n; i-- > 0;)
        psi_substitute(matrix + i * n, x, i, i + 1, n, true);
}

/* The same for one machine vector of the lanes, from lane k.  With a small constant n, x stays in
 * registers. */
PSI_INLINE void psi_solve_vector(const psi_lanes_t *lanes, size_t n, size_t k, psi_doubles_t *x)
{
    psi_lane_row_t *matrix = lanes->matrix;
    const psi_lane_exchange_t *next = lanes->exchanges, *end = next + lanes->exchange_count;
    PSI_UNROLL
    for (size_t i = 0; i < n; i++) {
        PSI_UNROLL
        for (size_t j = i + 1; j < n; j++) {
            if (next == end || next->first != i || next->second != j)
                continue;
            psi_mask_t mask = psi_load_mask(next++->lanes + k);
            psi_doubles_t saved = x[i];
            x[i] = psi_select(mask, x[j], saved);
            x[j] = psi_select(mask, saved, x[j]);
        }
    }
    PSI_UNROLL
    for (size_t i = 1; i < n; i++)
        for (size_t j = 0; j < i; j++)
            x[i] = psi_add_product(x[i], -psi_load(matrix[i * n + j] + k), x[j]);
    PSI_UNROLL
    for (size_t i = n; i-- > 0;) {
        for (size_t j = i + 1; j < n; j++)
            x[i] = psi_add_product(x[i], -psi_load(matrix[i * n + j] + k), x[j]);
        x[i] *= psi_load(matrix[i * n + i] + k);
    }
}

#endif
