/* What vector.h leaves out because its bits depend on the instruction set: products that are fused
 * only where the processor does it. */
#ifndef PSI_SIMD_MULTIPLY_ADD_H
#define PSI_SIMD_MULTIPLY_ADD_H

#include "simd/vector.h"

/* sum + a b. */
PSI_INLINE psi_doubles_t psi_add_product(psi_doubles_t sum, psi_doubles_t a, psi_doubles_t b)
{
#ifdef PSI_X86
    return psi_fused(a, b, sum);
#else
    return sum + a * b;
#endif
}

PSI_INLINE double psi_add_scalar_product(double sum, double a, double b)
{
#ifdef PSI_X86
    return fma(a, b, sum);
#else
    return sum + a * b;
#endif
}

/* sum + factor a. */
PSI_INLINE psi_doubles_t psi_add_scaled(psi_doubles_t sum, double factor, psi_doubles_t a)
{
    return psi_add_product(sum, psi_broadcast(factor), a);
}

#endif
