#include "ode/sensitivity/sparse_product.h"

#include "simd/short_vector.h"

enum {
    BLOCK = 4 /* vectors of a row that are summed at once */
};

typedef struct {
    const size_t *columns;
    const double *values;
    size_t count;
} row_t;

PSI_INLINE void add_vectors(row_t row, size_t m, const double *s, double *result, size_t vectors)
{
    psi_doubles_t sums[BLOCK];
    for (size_t v = 0; v < vectors; v++)
        sums[v] = psi_load(result + v * PSI_DOUBLE_LANES);
    for (size_t j = 0; j < row.count; j++)
        for (size_t v = 0; v < vectors; v++)
            sums[v] = psi_add_scaled(sums[v], row.values[j],
                                     psi_load(s + row.columns[j] * m + v * PSI_DOUBLE_LANES));
    for (size_t v = 0; v < vectors; v++)
        psi_store(result + v * PSI_DOUBLE_LANES, sums[v]);
}

static void add(const psi_derivatives_t *pattern, size_t n, const double *values, size_t m,
                const double *s, double *result)
{
    const size_t width = PSI_DOUBLE_LANES;
    for (size_t i = 0; i < n; i++, result += m) {
        size_t first = pattern->row_starts[i], k = 0;
        row_t row = {pattern->columns + first, values + first, pattern->row_starts[i + 1] - first};
        for (; k + BLOCK * width <= m; k += BLOCK * width)
            add_vectors(row, m, s + k, result + k, BLOCK);
        for (; k + 2 * width <= m; k += 2 * width)
            add_vectors(row, m, s + k, result + k, 2);
        for (; k + width <= m; k += width)
            add_vectors(row, m, s + k, result + k, 1);
        for (; k < m; k++) {
            double sum = result[k];
            for (size_t j = 0; j < row.count; j++)
                sum = psi_add_scalar_product(sum, row.values[j], s[row.columns[j] * m + k]);
            result[k] = sum;
        }
    }
}

const psi_sparse_product_t PSI_KERNEL_TABLE(psi_sparse_product) = {add};
