/* The number type of a kernel source: float if PSI_KERNEL_FLOAT is defined, and otherwise double.
 */
#ifndef PSI_SIMD_REAL_H
#define PSI_SIMD_REAL_H

#include "simd/vector.h"

#include <float.h>

#ifdef PSI_KERNEL_FLOAT
typedef float real_t;
typedef psi_floats_t reals_t;
#define REAL_EPSILON FLT_EPSILON
#define broadcast psi_broadcast_float
#define fused psi_fused_float
#else
typedef double real_t;
typedef psi_doubles_t reals_t;
#define REAL_EPSILON DBL_EPSILON
#define broadcast psi_broadcast
#if defined(__x86_64__) && !defined(PSI_X86)
#define fused fused_clear_of_underflow
#else
#define fused psi_fused
#endif
#endif

/* Where the processor has no FMA, libm builds one from partial products, which the flushing of
 * subnormals spoils long before the result underflows.  Scaling by a power of two is exact. */
static inline double scaled_fma(double a, double b, double c)
{
    if (fabs(c) < 0x1p-700 && fabs(a * b) < 0x1p-700 && fabs(b) < 0x1p400)
        return fma(a, b * 0x1p500, c * 0x1p500) * 0x1p-500;
    return fma(a, b, c);
}

PSI_INLINE psi_doubles_t fused_clear_of_underflow(psi_doubles_t a, psi_doubles_t b, psi_doubles_t c)
{
    for (int lane = 0; lane < PSI_DOUBLE_LANES; lane++)
        c[lane] = scaled_fma(a[lane], b[lane], c[lane]);
    return c;
}

enum {
    LANES = PSI_VECTOR_BYTES / sizeof(real_t)
};

PSI_INLINE reals_t load(const real_t *address)
{
    return *(const reals_t *)address;
}

#endif
