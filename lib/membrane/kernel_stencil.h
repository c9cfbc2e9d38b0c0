/* One step of a group of rows, in place: the new level overwrites the one before last. */
#ifndef PSI_MEMBRANE_KERNEL_STENCIL_H
#define PSI_MEMBRANE_KERNEL_STENCIL_H

#include "membrane/kernel.h"
#include "membrane/kernel_real.h"

typedef struct {
    reals_t stiffness, ratio, centre, diagonal, lift, memory, drag, implicit_drag;
} coefficients_t;

/* Column 1 of the group's first row. */
typedef struct {
    const real_t *current;
    real_t *next;
    const real_t *lightness;
    ptrdiff_t pitch;
} rows_t;

/* The ratio is rounded so that 2 (1 + ratio) is exact: any error there would act as a spring
 * that, in float, shifts the low modes of a large grid by whole percents.  The stiffness is
 * rounded down, to stay stable at the limit.  At uniform density the division is done here. */
PSI_INLINE coefficients_t round_scheme(const psi_scheme_t *scheme, bool uniform)
{
    double divisor = uniform ? 1 + scheme->implicit_drag : 1;
    double loss = uniform ? (scheme->loss + scheme->drag) / divisor : scheme->loss;
    real_t sum = (real_t)(1 + scheme->ratio);
    double exact = scheme->stiffness / divisor * ((1 + scheme->ratio) / sum);
    real_t stiffness = (real_t)exact;
    if (stiffness > exact)
        stiffness *= 1 - REAL_EPSILON / 2;
    return (coefficients_t){.stiffness = broadcast(stiffness),
                            .ratio = broadcast(sum - 1),
                            .centre = broadcast(-2 * sum),
                            .diagonal = broadcast(2 * sum * stiffness),
                            .lift = broadcast((real_t)(-scheme->gravity / divisor)),
                            .memory = broadcast((real_t)(1 - loss)),
                            .drag = broadcast((real_t)(scheme->implicit_drag - scheme->drag)),
                            .implicit_drag = broadcast((real_t)scheme->implicit_drag)};
}

/* The new level at one vector.  A weight of 1 gives the same value as no weight, so the result
 * does not depend on how the rim falls across the vectors.  A weight of 0 keeps a node at 0.
 * The curvature comes in last because the longest chain of operations sets the speed. */
PSI_INLINE reals_t next_level(const coefficients_t *k, const rows_t *rows, ptrdiff_t at, reals_t u,
                              reals_t vertical, const reals_t *weight, bool uniform)
{
    reals_t horizontal = load(rows->current + at - 1) + load(rows->current + at + 1);
    reals_t curvature = fused(k->ratio, vertical, fused(k->centre, u, horizontal));
    reals_t change = u - load(rows->next + at);
    reals_t r = broadcast(1), stiffness = k->stiffness, lift = k->lift;
    if (!uniform)
        r = load(rows->lightness + at);
    if (weight) {
        stiffness *= *weight;
        lift = fused(r * fused(*weight, k->diagonal, -k->diagonal), u, *weight * lift);
    }
    if (uniform)
        return u + fused(stiffness, curvature, fused(k->memory, change, lift));
    reals_t push =
        fused(r * stiffness, curvature, fused(fused(k->drag, r, k->memory), change, lift));
    return u + push / fused(k->implicit_drag, r, broadcast(1));
}

/* One vector of each of `count` rows.  `places` indexes the pool, or is NULL in the interior. */
PSI_INLINE void step_column(const coefficients_t *k, const rows_t *rows, ptrdiff_t at, int count,
                            const reals_t *pool, const uint32_t *places, bool uniform)
{
    reals_t below = load(rows->current + at - rows->pitch), here = load(rows->current + at);
#pragma GCC unroll 8
    for (int j = 0; j < count; j++, at += rows->pitch) {
        reals_t above = load(rows->current + at + rows->pitch), weight = broadcast(1);
        if (places)
            weight = pool[places[j]];
        *(reals_t *)(rows->next + at) =
            next_level(k, rows, at, here, below + above, places ? &weight : NULL, uniform);
        below = here;
        here = above;
    }
}

PSI_INLINE void step_patches(const coefficients_t *shared, const psi_arrays_t *arrays,
                             const rows_t *group, ptrdiff_t row, int count, bool uniform)
{
    /* Stores through vectors may alias anything, so keep what the loop needs in locals. */
    const coefficients_t k = *shared;
    const rows_t rows = *group;
    const reals_t *pool = arrays->weights;
    const psi_patch_t *end = arrays->patches + arrays->groups[row].end;
    for (const psi_patch_t *patch = arrays->patches + arrays->groups[row].first; patch < end;
         patch++) {
        ptrdiff_t at = (ptrdiff_t)patch->start * LANES, last = at + (ptrdiff_t)patch->plain * LANES;
        for (; at < last; at += LANES)
            step_column(&k, &rows, at, count, NULL, NULL, uniform);
        step_column(&k, &rows, at, count, pool, patch->weights, uniform);
    }
}

/* The count and the kind of density become constants, so that each case is unrolled. */
__attribute__((noinline)) static void step_group(const coefficients_t *k,
                                                 const psi_arrays_t *arrays, const rows_t *rows,
                                                 ptrdiff_t row, int count)
{
    if (rows->lightness && count == PSI_GROUP_ROWS)
        step_patches(k, arrays, rows, row, PSI_GROUP_ROWS, false);
    else if (rows->lightness)
        step_patches(k, arrays, rows, row, count, false);
    else if (count == PSI_GROUP_ROWS)
        step_patches(k, arrays, rows, row, PSI_GROUP_ROWS, true);
    else if (count == 3)
        step_patches(k, arrays, rows, row, 3, true);
    else if (count == 2)
        step_patches(k, arrays, rows, row, 2, true);
    else
        step_patches(k, arrays, rows, row, 1, true);
}

#endif
