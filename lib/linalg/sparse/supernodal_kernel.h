/* The arithmetic on supernodes. */
#ifndef PSI_LINALG_SPARSE_SUPERNODAL_KERNEL_H
#define PSI_LINALG_SPARSE_SUPERNODAL_KERNEL_H

#include "linalg/sparse/supernodes.h"
#include "simd/dispatch.h"

/* Real, then complex. */
typedef struct {
    psi_supernodal_methods_t pair[2];
} psi_supernodal_kernels_t;

PSI_DECLARE_KERNELS(psi_supernodal_kernels_t, psi_supernodal_kernels);

#endif
