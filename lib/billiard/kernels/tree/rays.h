/* The rays of all lanes, and the test of one against the capsules of a node. */
#ifndef PSI_BILLIARD_KERNELS_TREE_RAYS_H
#define PSI_BILLIARD_KERNELS_TREE_RAYS_H

#include "billiard/kernels/tree/line_kernels.h"

typedef float branches_t __attribute__((vector_size(4 * PSI_BRANCHES), aligned(4), may_alias));
typedef int32_t verdicts_t __attribute__((vector_size(4 * PSI_BRANCHES), aligned(4), may_alias));

/* The rays of all lanes, and the earliest hit of each so far. */
typedef struct {
    _Alignas(64) double time[PSI_MOST_LANES];
    double nx[PSI_MOST_LANES], ny[PSI_MOST_LANES], piece[PSI_MOST_LANES];
    lines_t lines;
    const state_t *states;
    const psi_fast_plan_t *fast;
} rays_t;

typedef struct {
    uint32_t lane;
    int32_t number; /* of a node or a piece */
} visit_t;

#define BRANCHES(array) (*(const branches_t *)(array))
#define SIZE(a) ((branches_t)((verdicts_t)(a)&INT32_MAX))

/* Vectors of this width go by address, since the baseline has no registers for them. */
PSI_INLINE void add_product(branches_t *sum, float factor, const float *values)
{
#ifdef PSI_X86
    *sum = _mm256_fmadd_ps(factor - (branches_t){0}, BRANCHES(values), *sum);
#else
    for (int i = 0; i < PSI_BRANCHES; i++)
        (*sum)[i] = fmaf(factor, values[i], (*sum)[i]);
#endif
}

PSI_INLINE unsigned verdict_bits(const verdicts_t *verdicts)
{
#ifdef PSI_X86
    return (unsigned)_mm256_movemask_ps((__m256)*verdicts);
#else
    unsigned bits = 0;
    for (int i = 0; i < PSI_BRANCHES; i++)
        bits |= (unsigned)((*verdicts)[i] & 1) << i;
    return bits;
#endif
}

/* The branches through which a ray may leave.  With `nearest`, it gives how far ahead the ray may
 * enter each, and leaves out those that its line meets only behind it. */
PSI_INLINE unsigned test_node(const rays_t *rays, const psi_capsule_node_t *node, uint32_t lane,
                              float *nearest)
{
    float dx = rays->lines.dx[lane], dy = rays->lines.dy[lane];
    branches_t aside = rays->lines.aside[lane] - (branches_t){0},
               ahead = rays->lines.ahead[lane] - (branches_t){0};
    branches_t rise = dx * BRANCHES(node->half_y), run = dx * BRANCHES(node->half_x);
    add_product(&aside, dx, node->y);
    add_product(&aside, -dy, node->x);
    add_product(&ahead, dx, node->x);
    add_product(&ahead, dy, node->y);
    add_product(&rise, -dy, node->half_x);
    add_product(&run, dy, node->half_y);
    branches_t radius = BRANCHES(node->radius), least = ahead - (SIZE(run) + radius);
    verdicts_t meets = (rise > BRANCHES(node->least_rise)) & (SIZE(aside) < SIZE(rise) + radius) &
                       (-ahead < SIZE(run) + radius);
    if (nearest) {
        branches_t slope = run / rise, middle = ahead - aside * slope;
        branches_t reach = radius * (1 + SIZE(slope));
        verdicts_t is_later = middle - reach > least;
        *(verdicts_t *)nearest =
            (is_later & (verdicts_t)(middle - reach)) | (~is_later & (verdicts_t)least);
        meets &= ~(middle + reach < 0);
    }
    return verdict_bits(&meets);
}

PSI_INLINE void prefetch_item(const void *item, size_t size)
{
    for (size_t offset = 0; offset < size; offset += 64)
        __builtin_prefetch((const char *)item + offset);
}

#endif
