/* vector.h for linear algebra and ODE steps.  Vectors are at most four wide, since most systems are
 * small.  The operations added here work across lanes, so their bits depend on the width. */
#ifndef PSI_SIMD_SHORT_VECTOR_H
#define PSI_SIMD_SHORT_VECTOR_H

#if defined(PSI_SIMD_VECTOR_H) && !defined(PSI_SHORT_VECTORS)
#error "short_vector.h must be included before vector.h"
#endif
#define PSI_SHORT_VECTORS

#include "simd/multiply_add.h"

#include <stddef.h>

#ifdef PSI_X86

PSI_INLINE double psi_total(psi_doubles_t a)
{
    return (a[0] + a[2]) + (a[1] + a[3]);
}

/* All ones, but in the lane that holds item `index` of a row whose item `first` is in lane 0. */
PSI_INLINE psi_mask_t psi_all_but(size_t first, size_t index)
{
    return (psi_mask_t){0, 1, 2, 3} + (int64_t)first != (int64_t)index;
}

#else

PSI_INLINE double psi_total(psi_doubles_t a)
{
    return a[0] + a[1];
}

PSI_INLINE psi_mask_t psi_all_but(size_t first, size_t index)
{
    return (psi_mask_t){-(int64_t)(first != index), -(int64_t)(first + 1 != index)};
}

#endif

/* Load what a callback has just written.  A processor can hand a pending store straight on to a
 * load that lies within it, but must wait for one that spans several. */
PSI_INLINE psi_doubles_t psi_load_fresh(const volatile double *source)
{
    psi_doubles_t vector = {0};
    for (size_t lane = 0; lane < PSI_DOUBLE_LANES; lane++)
        vector[lane] = source[lane];
    return vector;
}

#endif
