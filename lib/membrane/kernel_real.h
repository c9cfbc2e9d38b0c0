/* The number type of a kernel source: float if PSI_KERNEL_FLOAT is defined, and otherwise double.
 */
#ifndef PSI_MEMBRANE_KERNEL_REAL_H
#define PSI_MEMBRANE_KERNEL_REAL_H

#include "core/vector.h"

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
#define fused psi_fused
#endif

enum {
    LANES = PSI_VECTOR_BYTES / sizeof(real_t)
};

PSI_INLINE reals_t load(const real_t *address)
{
    return *(const reals_t *)address;
}

#endif
