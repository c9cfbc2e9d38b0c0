/* One step of a group of rows, in place: the new level overwrites the one before last. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_STENCIL_H
#define PSI_MEMBRANE_STEPPER_KERNEL_STENCIL_H

#include "membrane/stepper/kernel.h"
#include "simd/real.h"

typedef struct {
    reals_t stiffness, ratio, centre, diagonal, lift, memory, drag, implicit_drag;
} coefficients_t;

/* A vector of nodes.  The two levels are in one block, `to_next` items apart. */
typedef struct {
    real_t *current;
    const real_t *inverse_density;
    ptrdiff_t pitch, to_next;
} cursor_t;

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
PSI_INLINE reals_t next_level(const coefficients_t *k, const cursor_t *cursor, reals_t u,
                              reals_t vertical, const reals_t *weight, bool uniform)
{
    reals_t horizontal = load(cursor->current - 1) + load(cursor->current + 1);
    reals_t curvature = fused(k->ratio, vertical, fused(k->centre, u, horizontal));
    reals_t change = u - load(cursor->current + cursor->to_next);
    reals_t r = broadcast(1), stiffness = k->stiffness, lift = k->lift;
    if (!uniform)
        r = load(cursor->inverse_density);
    if (weight) {
        stiffness *= *weight;
        lift = fused(r * fused(*weight, k->diagonal, -k->diagonal), u, *weight * lift);
    }
    if (uniform)
        return u + fused(stiffness, curvature, fused(k->memory, change, lift));
    reals_t increment =
        fused(r * stiffness, curvature, fused(fused(k->drag, r, k->memory), change, lift));
    return u + increment / fused(k->implicit_drag, r, broadcast(1));
}

/* The compiler is kept from following the pointer.  It would give each row's loads registers of
 * their own, which are too few, and slow to set up for a short row. */
PSI_INLINE void move(cursor_t *cursor, ptrdiff_t items, bool uniform)
{
    cursor->current += items;
    if (!uniform)
        cursor->inverse_density += items;
    __asm__("" : "+r"(cursor->current));
}

/* One vector of each of `count` rows, after which the cursor is at the next vector.  `places`
 * indexes the pool, or is NULL in the interior. */
PSI_INLINE void step_column(const coefficients_t *k, cursor_t *cursor, int count,
                            const reals_t *pool, const uint32_t *places, bool uniform)
{
    ptrdiff_t pitch = cursor->pitch;
    reals_t below = load(cursor->current - pitch), here = load(cursor->current);
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) {
        reals_t above = load(cursor->current + pitch), weight = broadcast(1);
        if (places)
            weight = pool[places[j]];
        *(reals_t *)(cursor->current + cursor->to_next) =
            next_level(k, cursor, here, below + above, places ? &weight : NULL, uniform);
        below = here;
        here = above;
        move(cursor, j + 1 < count ? pitch : LANES - j * pitch, uniform);
    }
}

PSI_INLINE void step_patches(const coefficients_t *shared, const psi_arrays_t *arrays,
                             real_t *current, ptrdiff_t to_next, ptrdiff_t row, int count,
                             bool uniform)
{
    /* Stores through vectors may alias anything, so keep what the loop needs in locals. */
    const coefficients_t k = *shared;
    const reals_t *pool = arrays->weights;
    const real_t *inverse_density = arrays->inverse_density;
    ptrdiff_t pitch = (ptrdiff_t)arrays->pitch;
    const psi_patch_t *end = arrays->patches + arrays->groups[row].end;
    for (const psi_patch_t *patch = arrays->patches + arrays->groups[row].first; patch < end;
         patch++) {
        cursor_t cursor = {current, inverse_density, pitch, to_next};
        move(&cursor, row * pitch + 1 + (ptrdiff_t)patch->start * LANES, uniform);
        for (uint32_t left = patch->plain; left > 0; left--)
            step_column(&k, &cursor, count, NULL, NULL, uniform);
        step_column(&k, &cursor, count, pool, patch->weights, uniform);
    }
}

_Static_assert(PSI_GROUP_ROWS <= 6, "a short group is split into three rows and the rest");

/* The count and the kind of density become constants, so that each case is unrolled. */
__attribute__((noinline)) static void step_unusual_group(const coefficients_t *k,
                                                         const psi_arrays_t *arrays,
                                                         real_t *current, ptrdiff_t to_next,
                                                         ptrdiff_t row, int count)
{
    if (arrays->inverse_density) {
        if (count == PSI_GROUP_ROWS)
            step_patches(k, arrays, current, to_next, row, PSI_GROUP_ROWS, false);
        else
            step_patches(k, arrays, current, to_next, row, count, false);
        return;
    }
    if (count >= 3)
        step_patches(k, arrays, current, to_next, row, 3, true);
    if (count % 3 == 2)
        step_patches(k, arrays, current, to_next, row + count - 2, 2, true);
    if (count % 3 == 1)
        step_patches(k, arrays, current, to_next, row + count - 1, 1, true);
}

PSI_INLINE void step_group(const coefficients_t *k, const psi_arrays_t *arrays, real_t *current,
                           real_t *next, ptrdiff_t row, int count)
{
    if (__builtin_expect(!arrays->inverse_density && count == PSI_GROUP_ROWS, true))
        step_patches(k, arrays, current, next - current, row, PSI_GROUP_ROWS, true);
    else
        step_unusual_group(k, arrays, current, next - current, row, count);
}

#endif
