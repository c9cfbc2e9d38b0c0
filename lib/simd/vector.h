/* Vectors of the instruction set being built, for kernel sources only.  They are its widest, unless
 * short_vector.h comes first.  Every operation is exactly rounded, so a lane gets the same bits at
 * any width. */
#ifndef PSI_SIMD_VECTOR_H
#define PSI_SIMD_VECTOR_H

#include "core/system/fma.h"

#include <stdbool.h>
#include <stdint.h>

#if defined(PSI_BUILD_AVX512) && !defined(PSI_SHORT_VECTORS)
#define PSI_VECTOR_BYTES 64
#define PSI_X86(operation) _mm512_##operation
#elif defined(PSI_BUILD_AVX512) || defined(PSI_BUILD_AVX2)
#define PSI_VECTOR_BYTES 32
#define PSI_X86(operation) _mm256_##operation
#else
#define PSI_VECTOR_BYTES 16
#endif

#ifdef PSI_X86
#include <immintrin.h>
#endif

#define PSI_INLINE static inline __attribute__((always_inline))

/* Unroll a loop whose count is small and known when its function is inlined. */
#ifdef __clang__
#define PSI_UNROLL
#else
#define PSI_UNROLL _Pragma("GCC unroll 16")
#endif

enum {
    PSI_DOUBLE_LANES = PSI_VECTOR_BYTES / 8,
    PSI_FLOAT_LANES = PSI_VECTOR_BYTES / 4
};

/* A pointer to these may point anywhere in an array of the element type. */
typedef double psi_doubles_t __attribute__((vector_size(PSI_VECTOR_BYTES), aligned(8), may_alias));
typedef float psi_floats_t __attribute__((vector_size(PSI_VECTOR_BYTES), aligned(4), may_alias));

/* What comparing two psi_doubles_t gives: all ones or all zeros in each lane. */
typedef int64_t psi_mask_t __attribute__((vector_size(PSI_VECTOR_BYTES), aligned(8), may_alias));

PSI_INLINE psi_doubles_t psi_load(const double *source)
{
    return *(const psi_doubles_t *)source;
}

PSI_INLINE void psi_store(double *target, psi_doubles_t value)
{
    *(psi_doubles_t *)target = value;
}

/* Subtracting zero keeps the sign of -0, which adding it would not. */
PSI_INLINE psi_doubles_t psi_broadcast(double value)
{
    return value - (psi_doubles_t){0};
}

PSI_INLINE psi_floats_t psi_broadcast_float(float value)
{
    return value - (psi_floats_t){0};
}

/* a b + c with one rounding. */
PSI_INLINE psi_doubles_t psi_fused(psi_doubles_t a, psi_doubles_t b, psi_doubles_t c)
{
#ifdef PSI_X86
    return PSI_X86(fmadd_pd)(a, b, c);
#else
    return (psi_doubles_t){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

PSI_INLINE psi_floats_t psi_fused_float(psi_floats_t a, psi_floats_t b, psi_floats_t c)
{
#ifdef PSI_X86
    return PSI_X86(fmadd_ps)(a, b, c);
#else
    return (psi_floats_t){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                          fmaf(a[3], b[3], c[3])};
#endif
}

PSI_INLINE psi_doubles_t psi_square_root(psi_doubles_t a)
{
#ifdef PSI_X86
    return PSI_X86(sqrt_pd)(a);
#else
    return (psi_doubles_t){sqrt(a[0]), sqrt(a[1])};
#endif
}

PSI_INLINE psi_doubles_t psi_absolute(psi_doubles_t a)
{
    return (psi_doubles_t)((psi_mask_t)a & INT64_MAX);
}

PSI_INLINE psi_doubles_t psi_masked(psi_doubles_t a, psi_mask_t mask)
{
    return (psi_doubles_t)((psi_mask_t)a & mask);
}

/* mask ? a : b in each lane. */
PSI_INLINE psi_doubles_t psi_select(psi_mask_t mask, psi_doubles_t a, psi_doubles_t b)
{
#if PSI_VECTOR_BYTES == 32
    return _mm256_blendv_pd(b, a, (psi_doubles_t)mask);
#else
    return (psi_doubles_t)((mask & (psi_mask_t)a) | (~mask & (psi_mask_t)b));
#endif
}

/* These two give b if either is NaN. */
PSI_INLINE psi_doubles_t psi_smaller(psi_doubles_t a, psi_doubles_t b)
{
#ifdef PSI_X86
    return PSI_X86(min_pd)(a, b);
#else
    return psi_select((psi_mask_t)(a < b), a, b);
#endif
}

PSI_INLINE psi_doubles_t psi_larger(psi_doubles_t a, psi_doubles_t b)
{
#ifdef PSI_X86
    return PSI_X86(max_pd)(a, b);
#else
    return psi_select((psi_mask_t)(a > b), a, b);
#endif
}

/* Bit i is set if lane i is. */
PSI_INLINE unsigned psi_mask_bits(psi_mask_t mask)
{
#if PSI_VECTOR_BYTES == 64
    return _mm512_movepi64_mask((__m512i)mask);
#elif PSI_VECTOR_BYTES == 32
    return (unsigned)_mm256_movemask_pd((psi_doubles_t)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

#endif
