/* Short vectors for kernel sources that promise no particular last bit.  They are at most four
 * wide, since most systems are small, and fuse multiply-adds only where the processor does. */
#ifndef PSI_SIMD_SHORT_VECTOR_H
#define PSI_SIMD_SHORT_VECTOR_H

#include "simd/vector.h"

#include <stddef.h>

#ifdef PSI_X86
#define PSI_PACK_LANES ((size_t)4)
#else
#define PSI_PACK_LANES ((size_t)2)
#endif

/* Unroll a loop whose count is small and known when its function is inlined. */
#ifdef __clang__
#define PSI_UNROLL
#else
#define PSI_UNROLL _Pragma("GCC unroll 16")
#endif

typedef double psi_pack_t __attribute__((vector_size(8 * PSI_PACK_LANES), aligned(8), may_alias));
typedef int64_t psi_pack_mask_t __attribute__((vector_size(8 * PSI_PACK_LANES)));

PSI_INLINE psi_pack_t psi_load(const double *source)
{
    return *(const psi_pack_t *)source;
}

PSI_INLINE void psi_store(double *target, psi_pack_t value)
{
    *(psi_pack_t *)target = value;
}

PSI_INLINE psi_pack_t psi_splat(double value)
{
    return value - (psi_pack_t){0};
}

#ifdef PSI_X86

/* sum + a b. */
PSI_INLINE psi_pack_t psi_add_product(psi_pack_t sum, psi_pack_t a, psi_pack_t b)
{
    return _mm256_fmadd_pd(a, b, sum);
}

PSI_INLINE double psi_add_scalar_product(double sum, double a, double b)
{
    return fma(a, b, sum);
}

/* It gives b if either is NaN. */
PSI_INLINE psi_pack_t psi_larger(psi_pack_t a, psi_pack_t b)
{
    return _mm256_max_pd(a, b);
}

PSI_INLINE double psi_total(psi_pack_t a)
{
    return (a[0] + a[2]) + (a[1] + a[3]);
}

/* All ones, but in the lane that holds item `index` of a row whose item `first` is in lane 0. */
PSI_INLINE psi_pack_mask_t psi_all_but(size_t first, size_t index)
{
    return (psi_pack_mask_t){0, 1, 2, 3} + (int64_t)first != (int64_t)index;
}

#else

PSI_INLINE psi_pack_t psi_add_product(psi_pack_t sum, psi_pack_t a, psi_pack_t b)
{
    return sum + a * b;
}

PSI_INLINE double psi_add_scalar_product(double sum, double a, double b)
{
    return sum + a * b;
}

PSI_INLINE psi_pack_t psi_larger(psi_pack_t a, psi_pack_t b)
{
    return (psi_pack_t){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
}

PSI_INLINE double psi_total(psi_pack_t a)
{
    return a[0] + a[1];
}

PSI_INLINE psi_pack_mask_t psi_all_but(size_t first, size_t index)
{
    return (psi_pack_mask_t){-(int64_t)(first != index), -(int64_t)(first + 1 != index)};
}

#endif

/* Load what a callback has just written.  A processor can hand a pending store straight on to a
 * load that lies within it, but must wait for one that spans several. */
PSI_INLINE psi_pack_t psi_load_fresh(const volatile double *source)
{
    psi_pack_t pack = {0};
    for (size_t lane = 0; lane < PSI_PACK_LANES; lane++)
        pack[lane] = source[lane];
    return pack;
}

/* sum + factor a. */
PSI_INLINE psi_pack_t psi_add_scaled(psi_pack_t sum, double factor, psi_pack_t a)
{
    return psi_add_product(sum, psi_splat(factor), a);
}

PSI_INLINE psi_pack_t psi_masked(psi_pack_t a, psi_pack_mask_t mask)
{
    return (psi_pack_t)((psi_pack_mask_t)a & mask);
}

PSI_INLINE psi_pack_t psi_magnitude(psi_pack_t a)
{
    return (psi_pack_t)((psi_pack_mask_t)a & INT64_MAX);
}

#endif
