/* Passes over a group of rows, patch by patch. */
#ifndef PSI_MEMBRANE_STEPPER_KERNEL_PATCHES_H
#define PSI_MEMBRANE_STEPPER_KERNEL_PATCHES_H

#include "membrane/stepper/kernel_stencil.h"

/* The compiler is kept from following the pointers.  It would give each row's loads registers of
 * their own, which are too few, and slow to set up for a short row. */
PSI_INLINE void move(cursor_t *cursor, ptrdiff_t items, int form)
{
    cursor->current += items;
    __asm__("" : "+r"(cursor->current));
    if (form & VARYING_DENSITY || (form & ANY_MEDIUM && cursor->inverse_density))
        cursor->inverse_density += items;
    if (form & ANY_MEDIUM && cursor->drag)
        cursor->drag += items;
    if (form & (VISCOUS | CURVATURE_ONLY)) {
        cursor->curvature += items;
        __asm__("" : "+r"(cursor->curvature));
    }
}

/* One vector of each of `count` rows, after which the cursor is at the next vector.  `places`
 * indexes the pool, or is NULL in the interior. */
PSI_INLINE void pass_column(const coefficients_t *k, cursor_t *cursor, int count,
                            const reals_t *pool, const uint32_t *places, int form)
{
    ptrdiff_t pitch = cursor->pitch;
    reals_t below = load(cursor->current - pitch), here = load(cursor->current);
    if (!__builtin_constant_p(count)) {
#pragma GCC unroll 1
        for (int j = 0; j < count; j++) {
            reals_t above = load(cursor->current + pitch);
            update_vector(k, cursor, here, below, above, places ? pool + places[j] : NULL, form);
            below = here;
            here = above;
            move(cursor, pitch, form);
        }
        move(cursor, LANES - count * pitch, form);
        return;
    }
#pragma GCC unroll 8
    for (int j = 0; j < count; j++) {
        reals_t above = load(cursor->current + pitch);
        update_vector(k, cursor, here, below, above, places ? pool + places[j] : NULL, form);
        below = here;
        here = above;
        move(cursor, j + 1 < count ? pitch : LANES - j * pitch, form);
    }
}

/* A group of rows of one level, with the other level `to_next` items on. */
typedef struct {
    const coefficients_t *k;
    const psi_arrays_t *arrays;
    real_t *current;
    ptrdiff_t to_next;
} pass_t;

/* With COUPLED in the form, the grid says whether it is, and whether it absorbs. */
PSI_INLINE void pass_patches(const pass_t *pass, ptrdiff_t row, int count, int form)
{
    /* Stores through vectors may alias anything, so keep what the loop needs in locals. */
    const coefficients_t k = *pass->k;
    const psi_arrays_t *arrays = pass->arrays;
    const reals_t *pool = arrays->weights;
    const cursor_t origin = {pass->current, arrays->curvature,        arrays->inverse_density,
                             arrays->drag,  (ptrdiff_t)arrays->pitch, pass->to_next};
    size_t planes = form & COUPLED ? arrays->planes : 1;
    const psi_patch_t *end = arrays->patches + arrays->groups[row].end;
    for (const psi_patch_t *patch = arrays->patches + arrays->groups[row].first; patch < end;
         patch++) {
        cursor_t cursor = origin;
        move(&cursor, row * origin.pitch + 1 + (ptrdiff_t)patch->start * LANES, form);
        for (uint32_t left = patch->plain; left > 0; left--)
            pass_column(&k, &cursor, count, NULL, NULL, form);
        if (planes == 1)
            pass_column(&k, &cursor, count, pool, patch->weights, form & ~COUPLED);
        else if (planes == PSI_PLANE_ABSORPTION || form & VARYING_DENSITY)
            pass_column(&k, &cursor, count, pool, patch->weights, form);
        else
            pass_column(&k, &cursor, count, pool, patch->weights, form | ABSORBING);
    }
}

typedef void (*pass_fn)(const pass_t *pass, ptrdiff_t row, int count);

#define DEFINE_PASS(name, form)                                    \
    static void name(const pass_t *pass, ptrdiff_t row, int count) \
    {                                                              \
        pass_patches(pass, row, count, (form) | COUPLED);          \
    }

/* The same, with a whole group unrolled. */
#define DEFINE_UNROLLED_PASS(name, form)                               \
    static void name(const pass_t *pass, ptrdiff_t row, int count)     \
    {                                                                  \
        if (count == PSI_GROUP_ROWS)                                   \
            pass_patches(pass, row, PSI_GROUP_ROWS, (form) | COUPLED); \
        else                                                           \
            pass_patches(pass, row, count, (form) | COUPLED);          \
    }

DEFINE_UNROLLED_PASS(step_uniform, 0)
DEFINE_UNROLLED_PASS(step_density, VARYING_DENSITY)
DEFINE_PASS(step_any, ANY_MEDIUM)
DEFINE_UNROLLED_PASS(step_viscous, VISCOUS)
DEFINE_PASS(step_viscous_density, VISCOUS | VARYING_DENSITY)
DEFINE_PASS(step_viscous_any, VISCOUS | ANY_MEDIUM)
DEFINE_PASS(to_velocity, TO_VELOCITY)
DEFINE_PASS(to_velocity_density, TO_VELOCITY | VARYING_DENSITY)
DEFINE_PASS(to_velocity_any, TO_VELOCITY | ANY_MEDIUM)
DEFINE_PASS(to_previous, TO_PREVIOUS)
DEFINE_PASS(to_previous_density, TO_PREVIOUS | VARYING_DENSITY)
DEFINE_PASS(to_previous_any, TO_PREVIOUS | ANY_MEDIUM)
DEFINE_PASS(store_curvature, CURVATURE_ONLY)

_Static_assert(PSI_GROUP_ROWS <= 6, "a short group is split into three rows and the rest");

/* The plainest membrane has its short groups unrolled too. */
__attribute__((noinline)) static void step_short_group(const coefficients_t *k,
                                                       const psi_arrays_t *arrays, real_t *current,
                                                       ptrdiff_t to_next, ptrdiff_t row, int count)
{
    const pass_t *pass = &(pass_t){k, arrays, current, to_next};
    if (count >= 3)
        pass_patches(pass, row, 3, 0);
    if (count % 3 == 2)
        pass_patches(pass, row + count - 2, 2, 0);
    if (count % 3 == 1)
        pass_patches(pass, row + count - 1, 1, 0);
}

/* 0 for a uniform medium, and otherwise VARYING_DENSITY or ANY_MEDIUM. */
PSI_INLINE int medium_of(const psi_arrays_t *arrays, const psi_scheme_t *scheme)
{
    if (!arrays->drag && !arrays->inverse_density)
        return 0;
    bool is_strong = arrays->planes == PSI_PLANES || psi_has_strong_drag(scheme);
    return arrays->drag || is_strong ? ANY_MEDIUM : VARYING_DENSITY;
}

/* NULL stands for the plainest step, which is inlined. */
PSI_INLINE pass_fn choose_step(const psi_arrays_t *arrays, const psi_scheme_t *scheme)
{
    static const pass_fn steps[2][3] = {{step_uniform, step_density, step_any},
                                        {step_viscous, step_viscous_density, step_viscous_any}};
    pass_fn step = steps[scheme->viscosity > 0][medium_of(arrays, scheme)];
    return step == step_uniform && arrays->planes == 1 ? NULL : step;
}

PSI_INLINE pass_fn choose_conversion(const psi_arrays_t *arrays, const psi_scheme_t *scheme,
                                     bool gives_velocity)
{
    static const pass_fn conversions[2][3] = {{to_previous, to_previous_density, to_previous_any},
                                              {to_velocity, to_velocity_density, to_velocity_any}};
    return conversions[gives_velocity][medium_of(arrays, scheme)];
}

#endif
