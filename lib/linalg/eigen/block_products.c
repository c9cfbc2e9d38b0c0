#include "linalg/eigen/block_products.h"

#include "simd/real.h"

#include <string.h>

enum {
    PARTIAL_SUMS = 8,
    VECTORS = PARTIAL_SUMS / LANES, /* that hold them */
    TILE = 8                        /* vectors that are combined at once */
};

static double add_up(const reals_t *sums)
{
    double lanes[PARTIAL_SUMS];
    memcpy(lanes, sums, sizeof lanes);
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

/* The four products of two slices with two others. */
PSI_INLINE void multiply_pairs(const double *const left[2], const double *const right[2],
                               double results[4])
{
    reals_t sums[4][VECTORS] = {{{0}}};
    for (size_t i = 0; i < PSI_SLICE; i += PARTIAL_SUMS)
#pragma GCC unroll 4
        for (size_t v = 0; v < VECTORS; v++)
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++)
                sums[k][v] = fused(load(left[k / 2] + i + v * LANES),
                                   load(right[k % 2] + i + v * LANES), sums[k][v]);
    for (size_t k = 0; k < 4; k++)
        results[k] = add_up(sums[k]);
}

static void add_products(size_t count, size_t stride, const double *left, const double *right,
                         double *products)
{
    for (size_t a = 0; a < count; a += 2) {
        const double *lefts[2] = {left + a * stride, left + (a + (a + 1 < count)) * stride};
        for (size_t b = a; b < count; b += 2) {
            const double *rights[2] = {right + b * stride, right + (b + (b + 1 < count)) * stride};
            double results[4];
            multiply_pairs(lefts, rights, results);
            for (size_t k = 0; k < 4; k++)
                if (a + k / 2 < count && b + k % 2 < count)
                    products[(a + k / 2) * count + b + k % 2] += results[k];
        }
    }
}

static void combine_tile(size_t count, const double *factors, const double *slices, double *result)
{
    reals_t sums[TILE];
#pragma GCC unroll 8
    for (size_t v = 0; v < TILE; v++)
        sums[v] = broadcast(0);
    for (size_t b = 0; b < count; b++) {
#pragma GCC unroll 8
        for (size_t v = 0; v < TILE; v++)
            sums[v] =
                fused(broadcast(factors[b]), load(slices + b * PSI_SLICE + v * LANES), sums[v]);
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < TILE; v++)
        *(reals_t *)(result + v * LANES) = sums[v];
}

static void combine(size_t count, size_t stride, const double *matrix, double *block, double *spare)
{
    for (size_t a = 0; a < count; a++)
        memcpy(spare + a * PSI_SLICE, block + a * stride, PSI_SLICE * sizeof *spare);
    for (size_t i = 0; i < PSI_SLICE; i += (size_t)TILE * LANES)
        for (size_t a = 0; a < count; a++)
            combine_tile(count, matrix + a * count, spare + i, block + a * stride + i);
}

const psi_block_kernels_t PSI_KERNEL_TABLE(psi_block_kernels) = {add_products, combine};
