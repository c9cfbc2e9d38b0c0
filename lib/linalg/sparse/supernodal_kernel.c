/* The arithmetic on supernodes: A = L D^-1 U, where L and U both have the pivots D on their
 * diagonals.  A column of L and a row of U then get the same update, each from the other's panel.
 * Each supernode is finished in turn, and at once subtracts its share from all later ones. */
#include "linalg/sparse/supernodal_kernel.h"
#include "core/memory.h"
#include "core/progress.h"
#include "linalg/split_complex.h"

enum {
    VECTORS = 4 /* of a column, summed at once */
};

/* What elimination takes from a diagonal entry may be this many times the entry.  Unlike the size
 * of the multipliers, that measure does not depend on the units of the rows and columns. */
static const double most_growth = 1e4;

PSI_INLINE psi_split_complex_t panel_of(const psi_supernodes_t *factors,
                                        const psi_supernode_t *node, size_t side, bool is_complex)
{
    return psi_shifted(factors->panels, node->offset + side * node->width * node->height,
                       is_complex);
}

PSI_INLINE psi_complex_t reciprocal_of(const psi_supernodes_t *factors, const psi_supernode_t *node,
                                       size_t k, bool is_complex)
{
    return psi_get(factors->reciprocals, (size_t)node->rows[0] + k, is_complex);
}

/* Fill `column`, from row j down, with what the supernode takes from its j-th row or column. */
PSI_INLINE void form_update(psi_supernodes_t *factors, const psi_supernode_t *node, size_t side,
                            size_t j, bool is_complex)
{
    size_t height = node->height, count = j < node->width ? j : node->width;
    psi_split_complex_t own = panel_of(factors, node, side, is_complex),
                        multipliers = factors->multipliers;
    psi_split_complex_t other = panel_of(factors, node, 1 - side, is_complex),
                        column = factors->column;
    double taken = 0;
    for (size_t k = 0; k < count; k++) {
        psi_complex_t multiplier =
            psi_times(psi_get(other, k * height + j, is_complex),
                      reciprocal_of(factors, node, k, is_complex), is_complex);
        psi_put(multipliers, k, multiplier, is_complex);
        if (side == 0)
            taken += psi_pivot_size(multiplier, is_complex) *
                     psi_pivot_size(psi_get(own, k * height + j, is_complex), is_complex);
    }
    factors->headroom[node->rows[j]] -= taken;
    for (size_t i = j; i < height; i += (size_t)VECTORS * PSI_DOUBLE_LANES) {
        psi_complex_vector_t sums[VECTORS] = {0};
        for (size_t k = 0; k < count; k++)
            for (size_t vector = 0; vector < VECTORS; vector++)
                sums[vector] = psi_plus_multiple(
                    sums[vector], psi_get(multipliers, k, is_complex),
                    psi_get_vector(own, k * height + i + vector * PSI_DOUBLE_LANES, is_complex),
                    is_complex);
        for (size_t vector = 0; vector < VECTORS; vector++)
            psi_put_vector(column, i + vector * PSI_DOUBLE_LANES, sums[vector], is_complex);
    }
}

PSI_INLINE void find_relative_rows(const psi_supernode_t *node, size_t first,
                                   const psi_supernode_t *target, int *relative)
{
    int place = node->rows[first] - target->rows[0];
    for (size_t i = first; i < node->height; i++) {
        while (target->rows[place] != node->rows[i])
            place++;
        relative[i] = place;
    }
}

PSI_INLINE void subtract_scattered(double *restrict target, const double *restrict update,
                                   const int *relative, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        target[relative[i]] -= update[i];
}

PSI_INLINE ps_status_t eliminate(psi_supernodes_t *factors, const psi_supernode_t *node,
                                 size_t *work, bool is_complex)
{
    const psi_supernode_t *target = node;
    for (size_t j = 0; j < node->height; j++) {
        PSI_TRY(psi_poll_work(work, node->width * node->height));
        int index = node->rows[j];
        if (j == 0 || target != &factors->nodes[factors->owners[index]]) {
            target = &factors->nodes[factors->owners[index]];
            find_relative_rows(node, j, target, factors->relative);
        }
        size_t start = (size_t)(index - target->rows[0]) * target->height;
        for (size_t side = 0; side < 2 && j > 0; side++) {
            psi_split_complex_t column =
                psi_shifted(panel_of(factors, target, side, is_complex), start, is_complex);
            form_update(factors, node, side, j, is_complex);
            subtract_scattered(column.real, factors->column.real, factors->relative, j + side,
                               node->height);
            if (is_complex)
                subtract_scattered(column.imaginary, factors->column.imaginary, factors->relative,
                                   j + side, node->height);
        }
        if (j >= node->width)
            continue;
        psi_complex_t pivot = psi_get(factors->panels, node->offset + start + j, is_complex);
        if (!(factors->headroom[index] >= 0) || !psi_invert_pivot(&pivot, is_complex))
            return PS_ESINGULAR;
        psi_put(factors->reciprocals, (size_t)index, pivot, is_complex);
    }
    return PS_OK;
}

PSI_INLINE ps_status_t factorize(psi_supernodes_t *factors, const double *values, bool is_complex)
{
    psi_split_complex_t panels = factors->panels;
    PSI_TRY(psi_clear(panels.real, factors->length * sizeof(double)));
    if (is_complex)
        PSI_TRY(psi_clear(panels.imaginary, factors->length * sizeof(double)));
    for (size_t k = 0; k < factors->entries; k++)
        psi_put(panels, factors->places[k], psi_get_interleaved(values, k, is_complex), is_complex);
    for (const psi_supernode_t *node = factors->nodes; node < factors->nodes + factors->count;
         node++)
        for (size_t k = 0; k < node->width; k++) {
            psi_complex_t entry =
                psi_get(panels, node->offset + k * (node->height + 1), is_complex);
            factors->headroom[node->rows[k]] = most_growth * psi_pivot_size(entry, is_complex);
        }
    for (size_t k = 0, work = 0; k < factors->count; k++)
        PSI_TRY(eliminate(factors, &factors->nodes[k], &work, is_complex));
    return PS_OK;
}

PSI_INLINE psi_complex_t dot(psi_split_complex_t a, psi_split_complex_t b, size_t count,
                             bool is_complex)
{
    psi_doubles_t real = {0}, imaginary = {0};
    size_t i = 0;
    for (; i + PSI_DOUBLE_LANES <= count; i += PSI_DOUBLE_LANES) {
        psi_complex_vector_t x = psi_get_vector(a, i, is_complex),
                             y = psi_get_vector(b, i, is_complex);
        if (is_complex) {
            real += psi_add_product(x.real * y.real, -x.imaginary, y.imaginary);
            imaginary += psi_add_product(x.real * y.imaginary, x.imaginary, y.real);
        } else {
            real += x.real * y.real;
        }
    }
    psi_complex_t sum = {psi_total(real), psi_total(imaginary)};
    for (; i < count; i++)
        sum = psi_minus_product(sum, psi_negated(psi_get(a, i, is_complex)),
                                psi_get(b, i, is_complex), is_complex);
    return sum;
}

/* One supernode's part of the substitution with L, on side 0, or with U. */
PSI_INLINE void substitute(const psi_supernodes_t *factors, const psi_supernode_t *node,
                           size_t side, psi_split_complex_t x, bool is_complex)
{
    psi_split_complex_t part = factors->column, panel = panel_of(factors, node, side, is_complex);
    size_t height = node->height;
    for (size_t i = 0; i < height; i++)
        psi_put(part, i, psi_get(x, (size_t)node->rows[i], is_complex), is_complex);
    for (size_t done = 0; done < node->width; done++) {
        size_t k = side == 0 ? done : node->width - 1 - done;
        psi_split_complex_t below = psi_shifted(panel, k * height + k + 1, is_complex);
        psi_split_complex_t rest = psi_shifted(part, k + 1, is_complex);
        psi_complex_t value = psi_get(part, k, is_complex),
                      reciprocal = reciprocal_of(factors, node, k, is_complex);
        if (side == 0) {
            psi_subtract_multiple(rest, psi_times(value, reciprocal, is_complex), below,
                                  height - k - 1, is_complex);
            continue;
        }
        psi_complex_t known = dot(below, rest, height - k - 1, is_complex);
        value = (psi_complex_t){value.real - known.real, value.imaginary - known.imaginary};
        psi_put(part, k, psi_times(value, reciprocal, is_complex), is_complex);
    }
    for (size_t i = 0; i < (side == 0 ? height : node->width); i++)
        psi_put(x, (size_t)node->rows[i], psi_get(part, i, is_complex), is_complex);
}

PSI_INLINE void solve(const psi_supernodes_t *factors, psi_split_complex_t x, bool is_complex)
{
    psi_split_complex_t ordered = factors->multipliers;
    for (size_t k = 0; k < factors->size; k++)
        psi_put(ordered, k, psi_get(x, (size_t)factors->order[k], is_complex), is_complex);
    for (size_t k = 0; k < factors->count; k++)
        substitute(factors, &factors->nodes[k], 0, ordered, is_complex);
    for (size_t k = factors->count; k-- > 0;)
        substitute(factors, &factors->nodes[k], 1, ordered, is_complex);
    for (size_t k = 0; k < factors->size; k++)
        psi_put(x, (size_t)factors->order[k], psi_get(ordered, k, is_complex), is_complex);
}

static ps_status_t factorize_real(psi_supernodes_t *factors, const double *values)
{
    return factorize(factors, values, false);
}

static ps_status_t factorize_complex(psi_supernodes_t *factors, const double *values)
{
    return factorize(factors, values, true);
}

static void solve_real(psi_supernodes_t *factors, psi_split_complex_t x)
{
    solve(factors, x, false);
}

static void solve_complex(psi_supernodes_t *factors, psi_split_complex_t x)
{
    solve(factors, x, true);
}

const psi_supernodal_kernels_t PSI_KERNEL_TABLE(psi_supernodal_kernels) = {
    {{factorize_real, solve_real}, {factorize_complex, solve_complex}}};
